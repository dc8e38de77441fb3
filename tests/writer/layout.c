/* Chooses the layout of each format, apart from the contents of its meshes. */
#include "writer/layout_chooser.h"

#include <string.h>

enum { PC_MESH_SIZE = 0xC8, PC_MESH_STATED = 0x28, PSX_MESH_SIZE = 0x74, GTE_MATRIX_SIZE = 32 };
enum { PC_DESCRIPTOR_SIZE = 16 };

static void choose_pc_transform(struct chooser *chooser)
{
    static const struct {
        int size, translation, step;
    } shapes[PC_TRANSFORMS] = {[PC_TRANSLATION] = {12, 0, 4},
                               [PC_3X4] = {48, 12, 16},
                               [PC_4X4] = {64, 12, 16},
                               [PC_4X4_FOR_ROW_VECTORS] = {64, 48, 4}};
    struct written_layout *layout = chooser->layout;
    const enum pc_transform shape =
        (enum pc_transform)rng_range(&chooser->rng, PC_TRANSLATION, PC_TRANSFORMS - 1);
    const int offset = form_choose(chooser, MESH_FORM, shapes[shape].size, 4);
    if (shape != PC_TRANSLATION)
        form_add_at(chooser, MESH_FORM, MESH_MATRIX, offset, shapes[shape].size);
    form_add_at(chooser, MESH_FORM, MESH_TRANSLATION, offset + shapes[shape].translation,
                2 * shapes[shape].step + 4);
    layout->pc_transform = shape;
    layout->translation_step = shapes[shape].step;
}

static void choose_pc_car(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    const bool has_bounds = layout->rough & (ROUGH_MESH_BOUNDS | ROUGH_PC_TRANSFORMS);
    form_start(chooser, MESH_FORM, PC_MESH_SIZE);
    form_reserve(chooser, MESH_FORM, 0, has_bounds ? PC_MESH_STATED : PC_MESH_SIZE);
    if (layout->rough & ROUGH_PC_TRANSFORMS)
        choose_pc_transform(chooser);
    if (has_bounds) {
        layout->box_offset = form_choose(chooser, MESH_FORM, 24, 4);
        layout->centre_offset = form_choose(chooser, MESH_FORM, 16, 4);
    }
}

static void choose_psx_car(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    const int matrix = 4 * rng_range(&chooser->rng, 0, 3);
    const bool is_apart = layout->rough & ROUGH_TRANSLATION_APART;
    form_start(chooser, MESH_FORM, PSX_MESH_SIZE);
    form_add_at(chooser, MESH_FORM, MESH_MATRIX, matrix, is_apart ? 24 : 20);
    if (layout->rough & ROUGH_SECOND_MATRIX)
        form_reserve(chooser, MESH_FORM, PSX_MESH_SIZE - GTE_MATRIX_SIZE, GTE_MATRIX_SIZE);
    form_add_at(chooser, MESH_FORM, MESH_TRANSLATION,
                is_apart ? form_choose(chooser, MESH_FORM, 12, 4) : matrix + 20, 12);
    layout->translation_step = 4;
    choose_mesh_contents(chooser);
    layout->box_by_axis = rng_chance(&chooser->rng, 50);
    /* Where only the box tells which field places the meshes, it has to cover them all. */
    if (layout->box_fit == BOX_PADDED && !is_apart && !(layout->rough & ROUGH_SECOND_MATRIX) &&
        rng_chance(&chooser->rng, 40))
        layout->box_fit = BOX_OF_BODY;
}

/* Only the PlayStation's V-Rally 2 has a root of which nothing is stated. */
static void choose_root(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    const bool is_unstated = layout->kind == VR2_TRACK;
    int pairs[ROOT_TABLES];
    int words[2 * ROOT_TABLES];
    for (int i = 0; i < ROOT_TABLES; i++)
        pairs[i] = i;
    rng_shuffle(&chooser->rng, pairs, is_unstated ? ROOT_TABLES : 0);
    for (int i = 0; i < 2 * ROOT_TABLES; i++)
        words[i] = 2 * pairs[i / 2] + i % 2;
    rng_shuffle(&chooser->rng, words,
                is_unstated && layout->rough & ROUGH_COUNTS_APART ? 2 * ROOT_TABLES : 0);
    for (size_t i = 0; i < ROOT_TABLES; i++) {
        layout->root_pointers[i] = 4 + 4 * words[2 * i];
        layout->root_counts[i] = 4 + 4 * words[2 * i + 1];
    }
}

static struct lookup_form choose_lookup(struct chooser *chooser, int fewest_words)
{
    const int words = rng_range(&chooser->rng, fewest_words, 5);
    return (struct lookup_form){4 * words, 4 * rng_range(&chooser->rng, 0, words - 1)};
}

static void choose_pc_materials(struct chooser *chooser)
{
    struct written_layout *layout = chooser->layout;
    struct rng *rng = &chooser->rng;
    layout->material = choose_lookup(chooser, 2);
    layout->road_map = choose_lookup(chooser, 1);
    if (layout->rough & ROUGH_PC_RECTANGLES) {
        layout->material_rectangle = 4 * rng_range(rng, 0, layout->material.size / 4);
        layout->material.value += layout->material.value >= layout->material_rectangle ? 8 : 0;
        layout->material.size += 8;
    }
    if (layout->rough & ROUGH_ROAD_MAP_POINTERS)
        layout->road_map_pointers = rng_chance(rng, 30) ? 2 : 1;
    layout->strips_name_materials =
        layout->rough & (ROUGH_MATERIALS_APART | ROUGH_PC_RECTANGLES) && rng_chance(rng, 50);
}

static void choose_scenery(struct chooser *chooser, int object_size, int group_size, int mesh_size)
{
    form_start(chooser, OBJECT_FORM, object_size);
    form_start(chooser, GROUP_FORM, group_size);
    form_add_list(chooser, GROUP_FORM, GROUP_MESHES, GROUP_COUNT);
    form_start(chooser, MESH_FORM, mesh_size);
    choose_mesh_contents(chooser);
    choose_root(chooser);
}

static void choose_pc_track(struct chooser *chooser)
{
    chooser->layout->version = 0x24;
    choose_scenery(chooser, 0x128, 16, 0x28);
    form_reserve(chooser, OBJECT_FORM, 0xC, 0x1C);
    form_reserve(chooser, OBJECT_FORM, 0xEC, 0x3C);
    form_add(chooser, OBJECT_FORM, OBJECT_ROAD, 4);
    choose_pc_materials(chooser);
}

static void choose_vr2_track(struct chooser *chooser)
{
    chooser->layout->version = rng_chance(&chooser->rng, 50) ? 0x122 : 0x22;
    chooser->layout->mapping_size = rng_chance(&chooser->rng, 30) ? 24 : 20;
    choose_scenery(chooser, 0xF4, 16, 0x20);
    form_reserve(chooser, OBJECT_FORM, 0x40, 0x1C);
    form_add(chooser, OBJECT_FORM, OBJECT_ROAD, 4);
    form_add(chooser, OBJECT_FORM, OBJECT_GROUP_1, 4);
    form_add(chooser, OBJECT_FORM, OBJECT_GROUP_2, 4);
}

static void choose_nfs5_track(struct chooser *chooser)
{
    chooser->layout->version = 0x15;
    choose_scenery(chooser, 0x1A0, 4 * rng_range(&chooser->rng, 2, 4), 0x24);
    form_reserve(chooser, OBJECT_FORM, 4, 0x2C);
    form_reserve(chooser, OBJECT_FORM, 0xAC, 16);
    form_add_list(chooser, OBJECT_FORM, PLACEMENTS, PLACEMENT_COUNT);
    form_start(chooser, PROP_FORM, 40);
    form_add_at(chooser, PROP_FORM, PROP_MATRIX, 4 * rng_range(&chooser->rng, 0, 2), 18);
    form_add(chooser, PROP_FORM, PROP_MESH, 4);
    form_add(chooser, PROP_FORM, PROP_POSITION, 6);
    form_start(chooser, SPRITE_FORM, 20);
    form_add(chooser, SPRITE_FORM, SPRITE_BILLBOARD, 4);
    form_add(chooser, SPRITE_FORM, SPRITE_POSITION, 8);
}

struct written_layout choose_layout(enum model_kind kind, uint64_t rough, uint64_t seed,
                                    enum field_name erased)
{
    static void (*const choosers[MODEL_KINDS])(struct chooser *) = {
        choose_pc_car,   choose_psx_car,   choose_psx_car,
        choose_pc_track, choose_vr2_track, choose_nfs5_track};
    struct written_layout layout = {.kind = kind, .rough = rough, .seed = seed, .erased = erased};
    struct chooser chooser = {&layout, {seed}};
    layout.mapping_size = record_size_of(kind) == 20 ? 24 : 20;
    layout.page_place = (enum page_place)rng_range(&chooser.rng, 0, PAGE_IN_MAPPING_AT_16);
    if (is_pc(kind))
        layout.forms[DESCRIPTOR_FORM].size = PC_DESCRIPTOR_SIZE;
    if (rough & ROUGH_LOOSE_BOXES) {
        layout.box_fit = BOX_PADDED;
        layout.box_padding = rng_range(&chooser.rng, 2, 10);
    }
    choosers[kind](&chooser);
    const struct field_place *gone = &layout.fields[erased];
    memset(layout.forms[gone->form].taken + gone->offset, false, (size_t)gone->width);
    return layout;
}
