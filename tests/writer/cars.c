/* PC and PlayStation cars. */
#include "writer/model_writer.h"

#include <math.h>

static const int types_by_level[3] = {5, 6, 2};

/* The lowest x, y and z, then the highest, in the game's own axes. */
static void measure(enum model_kind kind, const struct placed_mesh *parts, int count, double box[6])
{
    for (int i = 0; i < 6; i++)
        box[i] = i < 3 ? INFINITY : -INFINITY;
    for (const struct placed_mesh *part = parts; part < parts + count; part++) {
        for (int i = 0; i < part->mesh->point_count; i++) {
            const struct point p = native_point(kind, placed_point(part, i));
            const double values[3] = {p.x, p.y, p.z};
            for (int k = 0; k < 3; k++) {
                box[k] = fmin(box[k], values[k]);
                box[k + 3] = fmax(box[k + 3], values[k]);
            }
        }
    }
}

/* The header's box is that of the assembled car, even if its wheels are stored loose. */
static void measure_car(const struct model_writer *writer, double box[6])
{
    const struct design *design = writer->design;
    const struct written_layout *layout = writer->layout;
    measure(design->kind, design->parts,
            layout->box_fit == BOX_OF_BODY ? design->body_count : design->part_count, box);
    for (int i = 0; layout->box_fit == BOX_PADDED && i < 3; i++) {
        const double spare = (box[i + 3] - box[i]) * layout->box_padding / 100;
        box[i] -= spare;
        box[i + 3] += spare;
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

/* Moves into the points whatever the layout's transform cannot hold, and any scale. */
static struct placed_mesh pc_placement(enum pc_transform transform, struct placed_mesh part)
{
    struct placed_mesh kept = place_at(NULL, (struct point){0});
    if (transform != PC_BAKED) {
        kept.shift = part.shift;
        part.shift = (struct point){0};
    }
    if (transform != PC_BAKED && transform != PC_TRANSLATION) {
        kept.turn = part.turn;
        part.turn = 0;
    }
    kept.mesh = mesh_baked(&part);
    return kept;
}

static void set_pc_transform(struct model_writer *writer, struct bytes *out, size_t record,
                             const struct placed_mesh *part)
{
    static const int axis_signs[3] = {-1, -1, 1};
    const enum pc_transform transform = writer->layout->pc_transform;
    const struct point shift = native_point(PC_CAR, part->shift);
    const double translation[3] = {shift.x, shift.y, shift.z};
    for (size_t i = 0; i < 3 && is_kept(writer, MESH_TRANSLATION); i++)
        set_float(out,
                  field_at(writer, record, MESH_TRANSLATION) +
                      i * (size_t)writer->layout->translation_step,
                  translation[i]);
    if (transform == PC_TRANSLATION || !is_kept(writer, MESH_MATRIX))
        return;
    const size_t at = field_at(writer, record, MESH_MATRIX);
    int matrix[9];
    placed_matrix(part, matrix);
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++) {
            const size_t place =
                transform == PC_4X4_FOR_ROW_VECTORS ? 4 * column + row : 4 * row + column;
            set_float(out, at + 4 * place,
                      axis_signs[row] * axis_signs[column] * matrix[3 * row + column] / 4096.0);
        }
    }
    if (transform != PC_3X4)
        set_float(out, at + 60, 1);
}

/* The box, centre and radius of the stored points: floats that resemble a translation. */
static void set_pc_bounds(const struct written_layout *layout, struct bytes *out, size_t record,
                          const struct mesh_design *mesh)
{
    const struct placed_mesh unmoved = place_at(mesh, (struct point){0});
    const size_t centre = record + (size_t)layout->centre_offset;
    double box[6];
    measure(PC_CAR, &unmoved, 1, box);
    for (size_t i = 0; i < 6; i++)
        set_float(out, record + (size_t)layout->box_offset + 4 * i, box[i]);
    for (size_t i = 0; i < 3; i++)
        set_float(out, centre + 4 * i, (box[i] + box[i + 3]) / 2);
    set_float(out, centre + 12,
              hypot(hypot(box[3] - box[0], box[4] - box[1]), box[5] - box[2]) / 2);
}

static void put_pc_mesh(struct model_writer *writer, struct bytes *records, int number)
{
    const struct written_layout *layout = writer->layout;
    const struct placed_mesh part =
        pc_placement(layout->pc_transform, as_stored(&writer->design->parts[number]));
    const int points = part.mesh->point_count;
    const struct mesh_data *data = put_mesh_data(writer, part.mesh, NULL, 0);
    const uint32_t normals = put_normals(writer, part.mesh);
    const uint32_t colours = begin_array(writer);
    for (int i = 0; i < points; i++)
        put32(&writer->out, writer->design->shade ? *writer->design->shade
                                                  : 0xFFFFFFFF - 0x010203 * (uint32_t)(i % 4));
    const int64_t stated[] = {number,
                              data->pool,
                              points,
                              0,
                              0,
                              normals,
                              points,
                              colours,
                              data->descriptors,
                              data->descriptor_count};
    const uint32_t record = put_record(writer, records, MESH_FORM);
    for (size_t i = 0; i < LENGTH_OF(stated); i++)
        set32(records, record + 4 * i, stated[i]);
    if (layout->pc_transform != PC_BAKED)
        set_pc_transform(writer, records, record, &part);
    if (layout->box_offset)
        set_pc_bounds(layout, records, record, part.mesh);
}

void write_pc_car(struct model_writer *writer)
{
    const struct design *design = writer->design;
    struct bytes *out = &writer->out;
    struct bytes records = {0};
    double box[6];
    measure_car(writer, box);
    put32(out, types_by_level[design->level] | 0x12 << 16);
    for (int i = 0; i < 6; i++)
        put_float(out, box[i]);
    const uint32_t pairs = put_zeros(out, 24);
    for (int i = 0; i < design->part_count; i++)
        put_pc_mesh(writer, &records, i);
    const uint32_t table = begin_array(writer);
    put_bytes(out, records);
    set32(out, pairs, table);
    set32(out, pairs + 4, design->part_count);
}

void write_psx_car(struct model_writer *writer)
{
    const struct design *design = writer->design;
    struct bytes *out = &writer->out;
    double box[6];
    measure_car(writer, box);
    put32(out, types_by_level[design->level] | 0x11 << 16);
    for (int i = 0; i < 6; i++)
        put16(out, lround(box[writer->layout->box_by_axis ? i / 2 + i % 2 * 3 : i]));
    const uint32_t pairs = put_zeros(out, 32);
    const struct material_tables tables = put_psx_materials(writer);
    const struct mesh_data *data[MOST_PARTS] = {0};
    for (int i = 0; i < design->part_count; i++)
        data[i] = put_mesh_data(writer, design->parts[i].mesh, NULL, 0);
    const uint32_t table = begin_array(writer);
    for (int i = 0; i < design->part_count; i++) {
        const struct placed_mesh part = as_stored(&design->parts[i]);
        const size_t record = put_mesh_record(writer, data[i]);
        const double shift[3] = {part.shift.x, part.shift.y, part.shift.z};
        if (is_kept(writer, MESH_MATRIX))
            set_matrix(out, field_at(writer, record, MESH_MATRIX), &part);
        for (size_t k = 0; k < 3 && is_kept(writer, MESH_TRANSLATION); k++)
            set32(out, field_at(writer, record, MESH_TRANSLATION) + 4 * k, lround(shift[k]));
        /* Room for the renderer's own matrix, which starts as the identity. */
        if (is_rough(writer, ROUGH_SECOND_MATRIX))
            set_matrix(out, record + 0x74 - 32, &(struct placed_mesh){.scale = {1, 1, 1}});
    }
    const struct written_table header[] = {
        {table, design->part_count}, tables.rectangles, tables.cluts, tables.mappings};
    for (size_t i = 0; i < LENGTH_OF(header); i++) {
        set32(out, pairs + 8 * i, header[i].at);
        set32(out, pairs + 8 * i + 4, header[i].count);
    }
}
