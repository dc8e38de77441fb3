/* PC and PlayStation cars. */
#include "writer/layout.h"

#include <math.h>

enum { CAR_HIGH = 5 };

static void measure_car(const struct design *design, double box[6])
{
    for (int i = 0; i < 6; i++)
        box[i] = i < 3 ? INFINITY : -INFINITY;
    for (const struct placed_mesh *part = design->parts; part < design->parts + design->part_count;
         part++) {
        for (int i = 0; i < part->mesh->point_count; i++) {
            const struct point p = native_point(design->kind, placed_point(part, i));
            const double values[3] = {p.x, p.y, p.z};
            for (int k = 0; k < 3; k++) {
                box[k] = fmin(box[k], values[k]);
                box[k + 3] = fmax(box[k + 3], values[k]);
            }
        }
    }
}

static uint32_t put_normals(struct model_writer *writer, const struct mesh_design *mesh)
{
    struct point *normals = NEW(struct point, mesh->point_count);
    for (const struct face_design *face = mesh->faces; face < mesh->faces + mesh->face_count;
         face++) {
        const struct point n = face_normal(mesh, face);
        for (int i = 0; i < face->corners; i++) {
            struct point *sum = &normals[face->index[i]];
            *sum = (struct point){sum->x + n.x, sum->y + n.y, sum->z + n.z};
        }
    }
    for (struct point *n = normals; n < normals + mesh->point_count; n++) {
        const double length = PC_UNIT * fmax(1, sqrt(n->x * n->x + n->y * n->y + n->z * n->z));
        *n = (struct point){n->x / length, n->y / length, n->z / length};
    }
    return put_points(writer, normals, mesh->point_count);
}

/* A PC mesh has no transform, so each part is stored already placed. */
static const struct mesh_design *bake(const struct placed_mesh *part)
{
    struct mesh_design *mesh = mesh_new(part->mesh->point_count, 0);
    mesh->faces = part->mesh->faces;
    mesh->face_count = part->mesh->face_count;
    for (int i = 0; i < mesh->point_count; i++)
        mesh->points[i] = placed_point(part, i);
    return mesh;
}

void write_pc_car(struct model_writer *writer)
{
    const struct design *design = writer->design;
    struct bytes *out = &writer->out;
    struct bytes records = {0};
    double box[6];
    measure_car(design, box);
    put32(out, CAR_HIGH | 0x12 << 16);
    for (int i = 0; i < 6; i++)
        put_float(out, box[i]);
    const uint32_t pairs = put_zeros(out, 24);
    writer->descriptor.size = 16;
    for (int i = 0; i < design->part_count; i++) {
        const struct mesh_design *mesh = bake(&design->parts[i]);
        const struct mesh_data *data = put_mesh_data(writer, mesh, NULL, 0);
        const uint32_t normals = put_normals(writer, mesh);
        const uint32_t colours = begin_array(writer);
        for (int k = 0; k < mesh->point_count; k++)
            put32(out, 0xFFFFFFFF - 0x010203 * (uint32_t)(k % 4));
        const int64_t fields[] = {
            i,       data->pool,        mesh->point_count,     0, 0, normals, mesh->point_count,
            colours, data->descriptors, data->descriptor_count};
        for (size_t k = 0; k < LENGTH_OF(fields); k++)
            put32(&records, fields[k]);
        put_align(&records, 0xC8);
    }
    const uint32_t table = begin_array(writer);
    put_bytes(out, records);
    set32(out, pairs, table);
    set32(out, pairs + 4, design->part_count);
}

void write_psx_car(struct model_writer *writer)
{
    const struct design *design = writer->design;
    struct bytes *out = &writer->out;
    const bool by_axis = rng_chance(&writer->rng, 50);
    double box[6];
    measure_car(design, box);
    put32(out, CAR_HIGH | 0x11 << 16);
    for (int i = 0; i < 6; i++)
        put16(out, lround(box[by_axis ? i / 2 + i % 2 * 3 : i]));
    const uint32_t pairs = put_zeros(out, 32);
    choose_mesh_forms(writer, 0x74, 0x24);
    const struct material_tables tables = put_psx_materials(writer);
    const struct mesh_data *data[MOST_PARTS] = {0};
    for (int i = 0; i < design->part_count; i++)
        data[i] = put_mesh_data(writer, design->parts[i].mesh, NULL, 0);
    const uint32_t table = begin_array(writer);
    for (int i = 0; i < design->part_count; i++) {
        const struct placed_mesh *part = &design->parts[i];
        const size_t record = put_mesh_record(writer, data[i]);
        const double shift[3] = {part->shift.x, part->shift.y, part->shift.z};
        if (is_kept(writer, MESH_MATRIX))
            set_matrix(out, record + (size_t)writer->offsets[MESH_MATRIX], part);
        for (size_t k = 0; k < 3 && is_kept(writer, MESH_TRANSLATION); k++)
            set32(out, record + (size_t)writer->offsets[MESH_TRANSLATION] + 4 * k,
                  lround(shift[k]));
        /* Room for the renderer's own matrix, which starts as the identity. */
        if (is_rough(writer, ROUGH_SECOND_MATRIX))
            set_matrix(out, record + 0x74 - 32, &(struct placed_mesh){.scale = {1, 1, 1}});
    }
    const int64_t values[] = {
        table,        design->part_count, tables.rectangles, tables.rectangle_count,
        tables.cluts, tables.clut_count,  tables.mappings,   design->art->material_count};
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        set32(out, pairs + 4 * i, values[i]);
}
