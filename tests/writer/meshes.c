/* Mesh records and their data, alike in all formats that leave them unstated. */
#include "writer/model_writer.h"

#include <math.h>
#include <string.h>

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

static void put_end_mark(const struct written_layout *layout, struct bytes *descriptors)
{
    const size_t size = (size_t)layout->forms[DESCRIPTOR_FORM].size;
    const uint32_t at = put_zeros(descriptors, size);
    if (layout->descriptors_end == ENDS_WITH_ONES)
        memset(descriptors->data + at, 0xFF, size);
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
                               .sprites = sprites,
                               .sprite_count = sprite_count,
                               .pool = put_points(writer, mesh->points, mesh->point_count)};
    if (is_pc(writer->design->kind))
        put_strip_runs(writer, data, &descriptors);
    else
        put_packet_runs(writer, data, &descriptors);
    if (is_rough(writer, ROUGH_SECOND_POOL))
        put_lookalikes(writer, data);
    data->descriptor_count = (int)descriptors.size / writer->layout->forms[DESCRIPTOR_FORM].size;
    if (writer->layout->descriptors_end != COUNTED)
        put_end_mark(writer->layout, &descriptors);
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
    const struct written_layout *layout = writer->layout;
    struct bytes *out = &writer->out;
    const uint32_t record = put_record(writer, out, MESH_FORM);
    set_field(writer, out, record, MESH_DESCRIPTORS, data->descriptors);
    if (layout->descriptors_end == COUNTED)
        set_field(writer, out, record, MESH_COUNT, data->descriptor_count);
    if (!is_in_descriptor(layout, VERTEX_POOL))
        set_field(writer, out, record, VERTEX_POOL, data->pool);
    if (is_rough(writer, ROUGH_SECOND_POOL)) {
        set32(out, record + (size_t)layout->normals_offset, data->normals);
        set32(out, record + (size_t)layout->noise_offset, data->noise);
    }
    if (writer->design->kind == NFS5_TRACK && layout->erased != MESH_DESCRIPTORS)
        writer->patches[writer->patch_count++] =
            (uint32_t)field_at(writer, record, MESH_DESCRIPTORS);
    return record;
}
