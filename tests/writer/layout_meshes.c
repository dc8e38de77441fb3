/* Chooses how a mesh reaches its vertices and faces, and what a track's face looks like. */
#include "writer/layout_chooser.h"

enum { PART_INDICES, PART_UVS, PART_MATERIAL, PARTS };

/* With 16-bit indices a track's face has no room for its material. */
static bool descriptor_holds_material(const struct written_layout *layout)
{
    return layout->kind == VR2_TRACK && layout->index_width == 2;
}

static enum descriptor_style style_of(const struct written_layout *layout)
{
    /* V-Rally 2's track descriptor has 8 bytes, too few for two lists. */
    if (layout->rough & ROUGH_TYPE_LISTS && layout->kind != VR2_TRACK)
        return LIST_FOR_EACH_TYPE;
    return layout->rough & ROUGH_TYPE_COUNTS ? COUNT_FOR_EACH_TYPE : ONE_TYPE_EACH;
}

static int choose_descriptor_size(struct chooser *chooser)
{
    const struct written_layout *layout = chooser->layout;
    if (is_car(layout->kind))
        return 0x24;
    if (layout->kind == VR2_TRACK)
        return 8;
    return layout->descriptor_style == LIST_FOR_EACH_TYPE ? 16 : 4 * rng_range(&chooser->rng, 2, 4);
}

static void choose_slot_order(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    int car_types[] = {2, 3, 4, 5, 6, 10, 11, AUXILIARY_TYPE};
    int track_types[] = {0, 1, BILLBOARD_TYPE};
    int *types = is_car(layout->kind) ? car_types : track_types;
    if (is_car(layout->kind) && layout->descriptor_style == COUNT_FOR_EACH_TYPE &&
        rng_chance(&chooser->rng, 40))
        layout->auxiliary_size = 4 * rng_range(&chooser->rng, 5, 12);
    layout->slot_count =
        is_car(layout->kind) ? 7 + (layout->auxiliary_size != 0) : 2 + (layout->kind == NFS5_TRACK);
    rng_shuffle(&chooser->rng, types, layout->slot_count);
    for (int i = 0; i < layout->slot_count; i++)
        layout->slots[i].type = types[i];
    layout->halves_meshes = rng_chance(&chooser->rng, 50);
}

/* `room` is the number of bytes that the other fields leave for the counts. */
static void choose_type_counts(struct chooser *chooser, int room)
{
    struct written_layout *layout = chooser->layout;
    const int width = 2 * layout->slot_count <= room && rng_chance(&chooser->rng, 70) ? 2 : 1;
    const int first = form_choose(chooser, DESCRIPTOR_FORM, width * layout->slot_count, 4);
    form_add(chooser, DESCRIPTOR_FORM, DESCRIPTOR_FACES, 4);
    layout->slot_count_width = width;
    for (int i = 0; i < layout->slot_count; i++) {
        layout->slots[i].pointer = layout->fields[DESCRIPTOR_FACES].offset;
        layout->slots[i].count = first + i * width;
    }
}

/* Seven lists fit a car's descriptor, and three NFS5's, only with counts of one byte. */
static void choose_type_lists(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    layout->slot_count_width = 1;
    for (int i = 0; i < layout->slot_count; i++)
        layout->slots[i].pointer = form_choose(chooser, DESCRIPTOR_FORM, 4, 4);
    for (int i = 0; i < layout->slot_count; i++)
        layout->slots[i].count = form_choose(chooser, DESCRIPTOR_FORM, 1, 1);
    /* A null pointer would pass for an end mark. */
    layout->empty_lists_are_null =
        layout->descriptors_end != ENDS_WITH_ZEROS && rng_chance(&chooser->rng, 50);
}

static void choose_descriptor(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    layout->descriptor_style = style_of(layout);
    const int size = choose_descriptor_size(chooser);
    const bool holds_material = descriptor_holds_material(layout);
    const bool holds_pool = layout->rough & ROUGH_POOLS_IN_DESCRIPTORS && size > 8 &&
                            layout->descriptor_style != LIST_FOR_EACH_TYPE;
    form_start(chooser, DESCRIPTOR_FORM, size);
    if (layout->descriptor_style != ONE_TYPE_EACH)
        choose_slot_order(chooser);
    if (layout->descriptor_style == COUNT_FOR_EACH_TYPE)
        choose_type_counts(chooser, size - 4 - 4 * holds_pool - 2 * holds_material);
    else if (layout->descriptor_style == LIST_FOR_EACH_TYPE)
        choose_type_lists(chooser);
    else
        form_add(chooser, DESCRIPTOR_FORM, DESCRIPTOR_FACES, 4);
    form_add(chooser, holds_pool ? DESCRIPTOR_FORM : MESH_FORM, VERTEX_POOL, 4);
    if (holds_material)
        form_add(chooser, DESCRIPTOR_FORM, FACE_MATERIAL, 2);
    if (layout->descriptor_style == ONE_TYPE_EACH) {
        form_add(chooser, DESCRIPTOR_FORM, DESCRIPTOR_COUNT, holds_material ? 1 : 2);
        form_add(chooser, DESCRIPTOR_FORM, DESCRIPTOR_TYPE,
                 holds_material ? 1 : rng_range(&chooser->rng, 1, 2));
    }
}

/* Four bytes of indices, or a billboard's dimensions, stand before or after the packet's words.
 * A triangle has no room for the spare word. */
static struct face_form lay_out_as_packet(int corners, bool indices_lead)
{
    const int first = indices_lead ? 4 : 0;
    const int rest = indices_lead ? 0 : 4 * corners - 4;
    return (struct face_form){
        .indices = rest,
        .index_step = 1,
        .uvs = {first, first + 4, first + 2 * corners, first + 10},
        .material = first + 2,
        .dimensions = rest,
    };
}

static struct face_form lay_out_face(const struct written_layout *layout, int corners,
                                     const int order[PARTS])
{
    const bool is_spread = layout->rough & ROUGH_SPREAD_INDICES && layout->index_width == 1;
    const int uv_step = is_spread ? 3 : 2;
    struct face_form form = {.index_step = is_spread ? 3 : layout->index_width};
    for (int turn = 0, at = 0; turn < PARTS; turn++, at += at % 2) {
        if (order[turn] == PART_UVS) {
            form.indices = is_spread ? at + 2 : form.indices;
            for (int i = 0; i < corners; i++, at += uv_step)
                form.uvs[i] = at;
        } else if (order[turn] == PART_INDICES && !is_spread) {
            form.indices = at;
            at += corners * layout->index_width;
        } else if (order[turn] == PART_MATERIAL && !descriptor_holds_material(layout)) {
            form.material = at;
            at += 2;
        }
    }
    return form;
}

/* Its dimensions stand where a face has indices. */
static struct face_form lay_out_billboard(const int order[PARTS])
{
    struct face_form form = {0};
    for (int turn = 0, at = 0; turn < PARTS; turn++) {
        if (order[turn] == PART_UVS) {
            for (int i = 0; i < 4; i++, at += 2)
                form.uvs[i] = at;
        } else {
            *(order[turn] == PART_MATERIAL ? &form.material : &form.dimensions) = at;
            at += 4;
        }
    }
    return form;
}

static void choose_track_faces(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    const bool is_packet = layout->rough & ROUGH_PACKET_UVS && layout->index_width == 1;
    const bool indices_lead = rng_chance(&chooser->rng, 50);
    int order[PARTS] = {PART_INDICES, PART_UVS, PART_MATERIAL};
    rng_shuffle(&chooser->rng, order, PARTS);
    for (int corners = 3; corners <= 4; corners++)
        layout->faces[corners - 3] = is_packet ? lay_out_as_packet(corners, indices_lead)
                                               : lay_out_face(layout, corners, order);
    layout->faces[BILLBOARD_FACE] =
        is_packet ? lay_out_as_packet(4, indices_lead) : lay_out_billboard(order);
    layout->uvs_from_page = layout->kind == NFS5_TRACK && rng_chance(&chooser->rng, 30);
}

void choose_mesh_contents(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    layout->index_width = layout->rough & ROUGH_WIDE_INDICES && layout->kind != NFS5_TRACK ? 2 : 1;
    if (layout->rough & ROUGH_END_MARKS) {
        layout->descriptors_end = rng_chance(&chooser->rng, 50) ? ENDS_WITH_ZEROS : ENDS_WITH_ONES;
        form_add(chooser, MESH_FORM, MESH_DESCRIPTORS, 4);
    } else {
        form_add_list(chooser, MESH_FORM, MESH_DESCRIPTORS, MESH_COUNT);
    }
    if (layout->kind == PC_TRACK)
        form_add(chooser, MESH_FORM, VERTEX_POOL, 4);
    else
        choose_descriptor(chooser);
    if (layout->rough & ROUGH_SECOND_POOL) {
        layout->normals_offset = form_choose(chooser, MESH_FORM, 4, 4);
        layout->noise_offset = form_choose(chooser, MESH_FORM, 4, 4);
    }
    if (layout->kind == VR2_TRACK || layout->kind == NFS5_TRACK)
        choose_track_faces(chooser);
}
