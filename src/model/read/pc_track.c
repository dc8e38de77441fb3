/* V-Rally 2 PC tracks, version 0x24. */
#include "model/read/formats.h"

#include "base/text.h"
#include "model/objects.h"
#include "model/read/gaps.h"
#include "model/read/pc_pages.h"
#include "model/read/pc_strips.h"
#include "model/read/track.h"

/* With one page in the bank, no table is needed to tell which a material is on. */
static bool has_one_page(const struct reading *reading)
{
    return reading->bank.page_count == 1;
}

static bool knows_materials(const struct survey *survey, struct error *why)
{
    return survey->gaps[PART_MATERIALS].field
               ? gap_explain(survey->layout, survey->gaps[PART_MATERIALS], why)
               : fields_are_known(survey->layout, MATERIAL_PAGE, MATERIAL_PAGE, why);
}

static uint32_t paint_material(struct reading *reading, struct pc_pages *pages, uint32_t material,
                               size_t faces)
{
    struct survey *survey = reading->survey;
    struct error why;
    if (has_one_page(reading))
        return pc_page_material(reading, pages, 0, faces);
    if (knows_materials(survey, &why) &&
        (material < survey->mapping_records.count ||
         fail(&why, CAUSE_MALFORMED, "they name a material or UVs that do not exist")))
        return pc_page_material(reading, pages, page_read(survey, &survey->mappings[material]),
                                faces);
    return pc_unbound_material(reading, &why, faces);
}

static bool knows_road_map(const struct survey *survey, struct error *why)
{
    return knows_materials(survey, why) &&
           (survey->gaps[PART_ROAD_MAP].field
                ? gap_explain(survey->layout, survey->gaps[PART_ROAD_MAP], why)
                : fields_are_known(survey->layout, ROAD_MAP_MATERIAL, ROAD_MAP_MATERIAL, why));
}

static uint32_t paint_cell(struct reading *reading, const struct road *road,
                           const struct road_paint *paint, uint32_t cell, struct corner *corners,
                           void *pages)
{
    (void)road;
    struct error why;
    float u[4];
    float v[4];
    if (!paint->uvs[0]) {
        fail(&why, CAUSE_MALFORMED, "they name a material or UVs that do not exist");
        return pc_unbound_material(reading, &why, 1);
    }
    const uint32_t entry = pc_cell_read(reading->survey, paint, cell, u, v);
    for (size_t i = 0; i < 4; i++) {
        corners[i].u = u[i];
        corners[i].v = v[i];
    }
    if (!has_one_page(reading) && !knows_road_map(reading->survey, &why))
        return pc_unbound_material(reading, &why, 1);
    return paint_material(reading, pages, road_map_material(reading->survey, entry), 1);
}

static void add_run(struct reading *reading, const struct run *run, uint32_t first_position,
                    void *pages)
{
    const struct survey *survey = reading->survey;
    const struct strips strips = strips_describe(survey, run->descriptor);
    struct error why;
    uint32_t material = 0;
    if (!strips.is_textured)
        material = builder_black(&reading->builder);
    else if (!(has_one_page(reading) && !strips.texture) &&
             !(knows_materials(survey, &why) &&
               fields_are_known(survey->layout, DESCRIPTOR_TEXTURE, DESCRIPTOR_TEXTURE, &why)))
        material = pc_unbound_material(reading, &why, run->count);
    else if (choice_of(survey->layout, DESCRIPTOR_TEXTURE) == CHOICE_MATERIAL)
        material = paint_material(reading, pages, strips.texture, run->count);
    else
        material = pc_page_material(reading, pages, strips.texture, run->count);
    strips_add(reading, strips, &(struct strip_vertices){.first_position = first_position},
               material);
}

static void read_track(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    const char **labels = ARENA_NEW(survey->arena, const char *, survey->objects.count);
    for (size_t i = 0; i < survey->objects.count; i++)
        labels[i] = text_label(
            survey->arena,
            text_of_field(survey->arena,
                          span_slice(survey->bytes, survey->objects.at[i] + PC_OBJECT_NAME,
                                     PC_OBJECT_BYTES - PC_OBJECT_NAME)));
    track_add(reading,
              &(struct track_painter){paint_cell, add_run, labels, pc_pages_open(reading)});
    strips_settle_uvs(reading);
}

// clang-format off
const struct model_format pc_track_format = {
    .name = "vr2_pc_track",
    .game = VR2_PC,
    .is_track = true,
    .version = 0x24,
    .axes = {.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    .road = {.positions = 8, .colours = 0xC, .surfaces = 0x18},
    .stated_bytes[RECORD_OBJECT] = {PC_OBJECT_NAME, PC_OBJECT_NAME + PC_NAME_BYTES},
    .blank.of = {
        [SIZE_OF + RECORD_ROOT] = IS_VALUE(0x4C),
        [SIZE_OF + RECORD_OBJECT] = IS_VALUE(PC_OBJECT_BYTES),
        [SIZE_OF + RECORD_ROAD] = IS_VALUE(0x20),
        [SIZE_OF + RECORD_GROUP] = IS_VALUE(16),
        [SIZE_OF + RECORD_HEADER] = IS_VALUE(4),
        [SIZE_OF + RECORD_MESH] = IS_VALUE(0x28),
        [SIZE_OF + RECORD_DESCRIPTOR] = IS_VALUE(16),
        PAIR_AT(ROOT_GROUPS, RECORD_ROOT, 4),
        PAIR_AT(ROOT_ROADS, RECORD_ROOT, 0xC),
        PAIR_AT(ROOT_OBJECTS, RECORD_ROOT, 0x14),
        PAIR_AT(ROOT_MATERIALS, RECORD_ROOT, 0x1C),
        PAIR_AT(ROOT_ROAD_MAP, RECORD_ROOT, 0x24),
        [OBJECT_GROUP_1] = IS_AT(RECORD_OBJECT, 0xC, 4),
        [OBJECT_GROUP_2] = IS_AT(RECORD_OBJECT, 0x10, 4),
        [ROAD_COLOURS] = IS_VALUE(4),
        [OBJECT_ROAD] = IS_OPEN, OPEN_PAIR(GROUP_MESHES), OPEN_PAIR(MESH_DESCRIPTORS), [VERTICES] = IS_OPEN,
        [SIZE_OF + RECORD_MATERIAL] = IS_OPEN, [RECTANGLE] = IS_OPEN, [MATERIAL_PAGE] = IS_OPEN,
        [SIZE_OF + RECORD_ROAD_MAP] = IS_OPEN, [ROAD_MAP_MATERIAL] = IS_OPEN, [DESCRIPTOR_TEXTURE] = IS_OPEN,
    },
    .read = read_track,
};
// clang-format on
