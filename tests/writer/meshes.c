/* Mesh records and their data, alike in all formats that leave them unstated. */
#include "writer/layout.h"

#include <math.h>

void choose_mesh_forms(struct model_writer *writer, int mesh_size, int descriptor_size)
{
    const bool has_strips = is_pc(writer->design->kind);
    form_start(writer, &writer->mesh, mesh_size);
    form_start(writer, &writer->descriptor, descriptor_size);
    if (is_car(writer->design->kind)) {
        const bool is_apart = is_rough(writer, ROUGH_TRANSLATION_APART);
        writer->offsets[MESH_MATRIX] = 4 * rng_range(&writer->rng, 0, 3);
        form_reserve(&writer->mesh, writer->offsets[MESH_MATRIX], is_apart ? 24 : 32);
        form_reserve(&writer->mesh, mesh_size - 32, is_rough(writer, ROUGH_SECOND_MATRIX) ? 32 : 0);
        writer->offsets[MESH_TRANSLATION] = is_apart ? form_choose(writer, &writer->mesh, 12, 4)
                                                     : writer->offsets[MESH_MATRIX] + 20;
    }
    form_add_list(writer, &writer->mesh, MESH_DESCRIPTORS, MESH_COUNT);
    const bool in_descriptor =
        is_rough(writer, ROUGH_POOLS_IN_DESCRIPTORS) && descriptor_size > 8 && !has_strips;
    form_add(writer, in_descriptor ? &writer->descriptor : &writer->mesh, VERTEX_POOL, 4);
    writer->pools_in_descriptors = in_descriptor;
    if (is_rough(writer, ROUGH_SECOND_POOL)) {
        writer->normals_offset = form_choose(writer, &writer->mesh, 4, 4);
        writer->noise_offset = form_choose(writer, &writer->mesh, 4, 4);
    }
    if (has_strips)
        return;
    form_add(writer, &writer->descriptor, DESCRIPTOR_FACES, 4);
    /* With 16-bit indices a track's face has no room for its material. */
    const bool holds_material =
        is_rough(writer, ROUGH_WIDE_INDICES) && writer->design->kind == VR2_TRACK;
    if (holds_material)
        form_add(writer, &writer->descriptor, FACE_MATERIAL, 2);
    form_add(writer, &writer->descriptor, DESCRIPTOR_COUNT, holds_material ? 1 : 2);
    form_add(writer, &writer->descriptor, DESCRIPTOR_TYPE,
             holds_material ? 1 : rng_range(&writer->rng, 1, 2));
}

void put_descriptor(struct model_writer *writer, const struct mesh_data *data,
                    struct bytes *descriptors, int type, int count, uint32_t at)
{
    const uint32_t record = put_record(writer, descriptors, &writer->descriptor);
    set_field(writer, descriptors, record, DESCRIPTOR_TYPE, type);
    set_field(writer, descriptors, record, DESCRIPTOR_COUNT, count);
    set_field(writer, descriptors, record, DESCRIPTOR_FACES, at);
    if (writer->pools_in_descriptors)
        set_field(writer, descriptors, record, VERTEX_POOL, data->pool);
}

/* Two more arrays of the pool's size: unit vectors, and points that have nothing to do with the
 * faces. */
static void put_lookalikes(struct model_writer *writer, struct mesh_data *data)
{
    const int count = data->mesh->point_count;
    const double unit = is_pc(writer->design->kind) ? 1 / PC_UNIT : 4096;
    struct point *normals = NEW(struct point, count);
    struct point *noise = NEW(struct point, count);
    for (int i = 0; i < count; i++) {
        const double angle = rng_range(&writer->rng, 0, 628) / 100.0;
        normals[i] = (struct point){unit * 0.8 * cos(angle), unit * -0.6, unit * 0.8 * sin(angle)};
        noise[i].x = rng_range(&writer->rng, -900, 900);
        noise[i].y = rng_range(&writer->rng, -900, 0);
        noise[i].z = rng_range(&writer->rng, -900, 900);
    }
    data->normals = put_points(writer, normals, count);
    data->noise = put_points(writer, noise, count);
}

const struct mesh_data *put_mesh_data(struct model_writer *writer, const struct mesh_design *mesh,
                                      const struct sprite_design *sprites, int sprite_count)
{
    for (int i = 0; i < writer->mesh_count; i++)
        if (writer->meshes[i].mesh == mesh)
            return &writer->meshes[i];
    struct mesh_data *data = &writer->meshes[writer->mesh_count++];
    struct bytes descriptors = {0};
    *data = (struct mesh_data){.mesh = mesh,
                               .pool = put_points(writer, mesh->points, mesh->point_count)};
    if (is_pc(writer->design->kind))
        put_strip_runs(writer, data, &descriptors);
    else
        put_packet_runs(writer, data, &descriptors);
    if (sprite_count) {
        const uint32_t at = begin_array(writer);
        for (int i = 0; i < sprite_count; i++)
            put_billboard(writer, &sprites[i]);
        put_descriptor(writer, data, &descriptors, 7, sprite_count, at);
    }
    if (is_rough(writer, ROUGH_SECOND_POOL))
        put_lookalikes(writer, data);
    data->descriptor_count = (int)descriptors.size / writer->descriptor.size;
    if (writer->design->kind == NFS5_TRACK) {
        data->descriptors = put_bytes(&writer->descriptor_pool, descriptors);
    } else {
        data->descriptors = begin_array(writer);
        put_bytes(&writer->out, descriptors);
    }
    return data;
}

uint32_t put_mesh_record(struct model_writer *writer, const struct mesh_data *data)
{
    struct bytes *out = &writer->out;
    const uint32_t record = put_record(writer, out, &writer->mesh);
    set_field(writer, out, record, MESH_DESCRIPTORS, data->descriptors);
    set_field(writer, out, record, MESH_COUNT, data->descriptor_count);
    if (!writer->pools_in_descriptors)
        set_field(writer, out, record, VERTEX_POOL, data->pool);
    if (is_rough(writer, ROUGH_SECOND_POOL)) {
        set32(out, record + (size_t)writer->normals_offset, data->normals);
        set32(out, record + (size_t)writer->noise_offset, data->noise);
    }
    if (writer->design->kind == NFS5_TRACK && writer->erased != MESH_DESCRIPTORS)
        writer->patches[writer->patch_count++] =
            record + (uint32_t)writer->offsets[MESH_DESCRIPTORS];
    return record;
}
