/* The face records of PlayStation cars and tracks. */
#include "writer/layout.h"

enum { PART_INDICES, PART_UVS, PART_MATERIAL };

static const uint8_t part_orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                          {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

static int car_type_of(const struct face_design *face, int number)
{
    static const int types[2][3] = {{3, 11, 6}, {2, 10, 5}};
    const int choice = face->material == LOOK_BAKED     ? 2
                       : face->material == LOOK_OVERLAY ? number % 2
                                                        : number % 3;
    return face->material == LOOK_BLACK ? 4 : types[face->corners - 3][choice];
}

static void put_car_face(struct model_writer *writer, const struct face_design *face, int type)
{
    static const size_t indices_at[12] = {
        [2] = 160, [3] = 128, [4] = 48, [5] = 80, [6] = 64, [10] = 184, [11] = 144};
    struct bytes *out = &writer->out;
    const bool has_long_tail = type < 4 || type > 6;
    const size_t at = put_zeros(out, indices_at[type] + (has_long_tail ? 12 : 4));
    const size_t step = type >= 10 ? 12 : 8;
    const int width = has_long_tail && is_rough(writer, ROUGH_WIDE_INDICES) ? 2 : 1;
    const struct material_design corner = face->material < 0
                                              ? (struct material_design){0}
                                              : writer->design->art->materials[face->material];
    set32(out, at + 4, face->material == LOOK_BAKED ? 0x2040C0 : 0x808080);
    for (size_t i = 0; i < (size_t)face->corners; i++) {
        if (is_kept(writer, FACE_INDICES))
            set_number(out, at + indices_at[type] + i * (size_t)width, width, face->index[i]);
        if (type != 4)
            set_number(out, at + 12 + i * step, 2,
                       (corner.x + face->u[i]) | (corner.y + face->v[i]) << 8);
        if (type >= 10)
            set32(out, at + 4 + i * step, 0x808080);
    }
    /* V-Rally 2's word is only a hint, and often stale. */
    const bool is_stale = writer->design->kind == VR2_CAR &&
                          !is_rough(writer, ROUGH_SHARED_RECTANGLES) &&
                          rng_chance(&writer->rng, 50);
    if (type != 4)
        set_number(out, at + 14, 2, face->material < 0 || is_stale ? 0x7805 : face->material);
}

static int stored_uv(const struct model_writer *writer, const struct face_design *face, int corner)
{
    const struct material_design *look = &writer->design->art->materials[face->material];
    return ((face->u[corner] + writer->uvs_from_page * look->x) & 255) |
           ((face->v[corner] + writer->uvs_from_page * look->y) & 255) << 8;
}

static bool material_is_in_descriptor(const struct model_writer *writer)
{
    return is_rough(writer, ROUGH_WIDE_INDICES) && writer->design->kind == VR2_TRACK;
}

static void put_track_face(struct model_writer *writer, const struct face_design *face)
{
    struct bytes *out = &writer->out;
    const size_t start = out->size;
    const bool is_wide = material_is_in_descriptor(writer);
    const bool is_spread = is_rough(writer, ROUGH_SPREAD_INDICES) && !is_wide;
    for (size_t turn = 0; turn < 3; turn++) {
        const int part = part_orders[writer->face_order][turn];
        for (int i = 0; i < face->corners && part != PART_MATERIAL; i++) {
            if (part == PART_UVS)
                put16(out, is_kept(writer, FACE_UVS) ? stored_uv(writer, face, i) : 0);
            if (part == (is_spread ? PART_UVS : PART_INDICES))
                (is_wide ? put16 : put8)(out, is_kept(writer, FACE_INDICES) ? face->index[i] : 0);
        }
        put_align(out, 2);
        if (part == PART_MATERIAL && !is_wide)
            put16(out, is_kept(writer, FACE_MATERIAL) ? face->material : 0);
    }
    put_zeros(out, start + 4 * (size_t)face->corners - out->size);
}

uint32_t put_billboard(struct model_writer *writer, const struct sprite_design *sprite)
{
    struct bytes *out = &writer->out;
    const uint32_t at = (uint32_t)out->size;
    for (size_t turn = 0; turn < 3; turn++) {
        const int part = part_orders[writer->face_order][turn];
        for (int i = 0; i < 4 && part == PART_UVS; i++)
            put16(out, stored_uv(writer, &sprite->look, i));
        if (part != PART_UVS)
            put32(out, part == PART_MATERIAL ? sprite->look.material
                                             : sprite->width | sprite->height << 16);
    }
    put32(out, -1);
    return at;
}

/* Faces with one key go in one run. */
static int key_of(const struct model_writer *writer, const struct mesh_design *mesh, int number)
{
    const struct face_design *face = &mesh->faces[number];
    if (is_car(writer->design->kind))
        return car_type_of(face, number);
    return face->corners - 3 + (material_is_in_descriptor(writer) ? 256 * face->material : 0);
}

void put_packet_runs(struct model_writer *writer, const struct mesh_data *data,
                     struct bytes *descriptors)
{
    const struct mesh_design *mesh = data->mesh;
    bool *done = NEW(bool, mesh->face_count);
    for (int first = 0; first < mesh->face_count; first++) {
        if (done[first])
            continue;
        const int key = key_of(writer, mesh, first);
        const uint32_t at = begin_array(writer);
        int count = 0;
        for (int i = first; i < mesh->face_count; i++) {
            if (key_of(writer, mesh, i) != key)
                continue;
            if (is_car(writer->design->kind))
                put_car_face(writer, &mesh->faces[i], key);
            else
                put_track_face(writer, &mesh->faces[i]);
            done[i] = true;
            count++;
        }
        const uint32_t record = (uint32_t)descriptors->size;
        put_descriptor(writer, data, descriptors, key % 256, count, at);
        if (material_is_in_descriptor(writer))
            set_field(writer, descriptors, record, FACE_MATERIAL, key / 256);
    }
    /* An auxiliary pass, of a size that no reference gives. */
    if (writer->design->kind != NFS5_TRACK && rng_chance(&writer->rng, 30)) {
        const uint32_t at = begin_array(writer);
        put_bytes(&writer->out, rng_bytes(&writer->rng, 44));
        put_descriptor(writer, data, descriptors, is_car(writer->design->kind) ? 8 : 7, 2, at);
    }
}
