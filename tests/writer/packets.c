/* The face records of PlayStation cars and tracks. */
#include "writer/model_writer.h"

enum { BILLBOARD_SIZE = 20 };

int written_type_of(const struct design *design, const struct mesh_design *mesh, int number)
{
    static const int car_types[2][3] = {{3, 11, 6}, {2, 10, 5}};
    const struct face_design *face = &mesh->faces[number];
    if (!is_car(design->kind))
        return face->corners - 3;
    const int choice = face->material == LOOK_BAKED || design->has_only_short_tails ? 2
                       : face->material == LOOK_OVERLAY                             ? number % 2
                                                                                    : number % 3;
    return face->material == LOOK_BLACK ? 4 : car_types[face->corners - 3][choice];
}

static void put_car_face(struct model_writer *writer, const struct face_design *face, int type)
{
    static const size_t indices_at[12] = {
        [2] = 160, [3] = 128, [4] = 48, [5] = 80, [6] = 64, [10] = 184, [11] = 144};
    struct bytes *out = &writer->out;
    const bool has_long_tail = type < 4 || type > 6;
    const size_t at = put_zeros(out, indices_at[type] + (has_long_tail ? 12 : 4));
    const size_t step = type >= 10 ? 12 : 8;
    const int width = has_long_tail ? writer->layout->index_width : 1;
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
                          !is_rough(writer, ROUGH_SHARED_RECTANGLES | ROUGH_COPIED_RECTANGLES) &&
                          rng_chance(&writer->rng, 50);
    if (type != 4)
        set_number(out, at + 14, 2, face->material < 0 || is_stale ? 0x7805 : face->material);
}

static int stored_uv(const struct model_writer *writer, const struct face_design *face, int corner)
{
    const struct material_design *look = &writer->design->art->materials[face->material];
    return ((face->u[corner] + writer->layout->uvs_from_page * look->x) & 255) |
           ((face->v[corner] + writer->layout->uvs_from_page * look->y) & 255) << 8;
}

static void put_track_face(struct model_writer *writer, const struct face_design *face)
{
    const struct written_layout *layout = writer->layout;
    const struct face_form *form = &layout->faces[face->corners - 3];
    struct bytes *out = &writer->out;
    const size_t at = put_zeros(out, 4 * (size_t)face->corners);
    for (int i = 0; i < face->corners; i++) {
        if (is_kept(writer, FACE_INDICES))
            set_number(out, at + (size_t)(form->indices + i * form->index_step),
                       layout->index_width, face->index[i]);
        if (is_kept(writer, FACE_UVS))
            set_number(out, at + (size_t)form->uvs[i], 2, stored_uv(writer, face, i));
    }
    if (!is_in_descriptor(layout, FACE_MATERIAL) && is_kept(writer, FACE_MATERIAL))
        set_number(out, at + (size_t)form->material, 2, face->material);
}

void put_packet(struct model_writer *writer, const struct face_design *face, int type)
{
    if (is_car(writer->design->kind))
        put_car_face(writer, face, type);
    else
        put_track_face(writer, face);
}

void put_billboard(struct model_writer *writer, const struct sprite_design *sprite)
{
    const struct face_form *form = &writer->layout->faces[BILLBOARD_FACE];
    struct bytes *out = &writer->out;
    const size_t at = put_zeros(out, BILLBOARD_SIZE);
    for (int i = 0; i < 4; i++)
        set_number(out, at + (size_t)form->uvs[i], 2, stored_uv(writer, &sprite->look, i));
    set_number(out, at + (size_t)form->material, 2, sprite->look.material);
    set32(out, at + (size_t)form->dimensions, sprite->width | sprite->height << 16);
    set32(out, at + BILLBOARD_SIZE - 4, -1);
}
