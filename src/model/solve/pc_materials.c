/* A PC track's two tables from road cell to material, and what its descriptors name. */
#include "model/solve/questions.h"

#include "asset/image.h"
#include "model/roads.h"
#include "model/runs.h"

enum { FIRST_PAIR = 4, PAIR_BYTES = 8 };

struct table {
    uint32_t at, count;
    uint32_t room; /* unexplained bytes, up to the root's next table */
};

static bool prepare_size(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const enum field pointer = trial->question == &material_size ? ROOT_MATERIALS : ROOT_ROAD_MAP;
    struct table *table = trial->notes = ARENA_NEW(survey->arena, struct table, 1);
    uint32_t end = UINT32_MAX;
    table->at = field_value(survey, pointer, 0);
    table->count = field_value(survey, pointer + 1, 0);
    for (uint32_t at = FIRST_PAIR; at < record_size(survey->layout, RECORD_ROOT); at += PAIR_BYTES)
        if (span_u32(survey->bytes, at) > table->at)
            end = (uint32_t)min_size(end, span_u32(survey->bytes, at));
    table->room = claims_room(survey->claims, table->at, end - table->at);
    return table->count && survey->objects.count;
}

/* At the true size, a record fills the same bytes as the one before, often with the same values. */
static double likeness(const uint8_t *record, uint32_t size)
{
    size_t filled = 0;
    size_t alike = 0;
    for (const uint8_t *before = record - size, *end = record; before < end; before++, record++) {
        filled += *record || *before ? 2 : 0;
        alike += *record && *before ? 1 + (size_t)(*record == *before) : 0;
    }
    /* A table has no use for the same record twice. */
    return share(alike, alike == filled ? 2 * filled : filled);
}

static struct evidence judge_size(struct trial *trial)
{
    const struct table *table = trial->notes;
    const uint32_t size = tried(trial, trial->question->fields[0])->value;
    const uint64_t length = (uint64_t)table->count * size;
    const size_t count = min_size(table->count, SAMPLE_RECORDS);
    struct evidence evidence = {.digest = table->count > 1 ? size : 1};
    if (length > table->room)
        return objection("the table would overlap other data");
    for (size_t i = 1; i < count; i++)
        evidence.score +=
            likeness(trial->survey->bytes.data + table->at + i * size, size) / (double)(count - 1);
    spend(trial->survey, count * size / 4);
    /* Padding after a table can be just as long, so filling the room is only a hint. */
    if (length == table->room)
        evidence.score = USUAL_PLACE * (evidence.score + LEAST_MARGIN);
    return evidence;
}

const struct question material_size = {
    {SIZE_OF + RECORD_MATERIAL}, prepare_size, .judge = judge_size};
const struct question road_map_size = {
    {SIZE_OF + RECORD_ROAD_MAP}, prepare_size, .judge = judge_size};

/* 0 if the UVs leave the material's rectangle, 1 if it has none or a
 * whole page, up to 2 if small. */
static double containment(const struct survey *survey, uint32_t material, struct box uvs)
{
    const struct rectangle r = rectangle_of(survey, material);
    const double area = share((size_t)r.width * r.height, (size_t)PAGE_SIDE * PAGE_SIDE);
    const float unit = greater(uvs.high.x, uvs.high.y) > MOST_REPEATS ? 1 : PAGE_SIDE;
    if (material >= survey->mapping_records.count)
        return 0;
    if (!r.width || area == 1)
        return 1;
    return uvs.low.x * unit + 1 >= (float)r.x && uvs.high.x * unit - 1 <= (float)(r.x + r.width) &&
                   uvs.low.y * unit + 1 >= (float)r.y &&
                   uvs.high.y * unit - 1 <= (float)(r.y + r.height)
               ? 2 - area
               : 0;
}

/* Notes, for each entry of the map, the UVs of a cell that uses it. */
static bool prepare_road_map(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    struct box *uvs = trial->notes = ARENA_NEW(survey->arena, struct box, survey->road_map.count);
    for (size_t i = 0; i < survey->road_map.count; i++)
        uvs[i] = box_empty();
    for (size_t i = 0; i < min_size(survey->road_records.count, SAMPLE_RECORDS); i++) {
        const struct road_paint paint = road_paint_read(survey, &survey->roads[i]);
        for (uint32_t cell = 0;
             paint.uvs[0] && cell < min_size(road_cells(&survey->roads[i]), SAMPLE_RECORDS);
             cell++) {
            float u[4];
            float v[4];
            const uint32_t entry = pc_cell_read(survey, &paint, cell, u, v);
            if (entry >= survey->road_map.count || !box_is_empty(uvs[entry]))
                continue;
            for (size_t k = 0; k < 4; k++)
                box_include(&uvs[entry], (struct vec3){u[k], v[k], 0});
        }
    }
    trial->cases = 1;
    return survey->road_map.count && survey->mappings && survey->mapping_records.count > 1;
}

static struct evidence judge_road_map(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct box *uvs = trial->notes;
    const size_t count = survey->road_map.count;
    const bool is_index = tried(trial, ROAD_MAP_MATERIAL)->form.choice == CHOICE_INDEX;
    bool *is_used = ARENA_NEW(survey->arena, bool, survey->mapping_records.count);
    size_t distinct = 0;
    size_t seen = 0;
    size_t inside = 0;
    struct evidence evidence = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t material = road_map_material(survey, i);
        if (material == NO_OWNER)
            return objection("it names a material that does not exist");
        distinct += !is_used[material];
        is_used[material] = true;
        seen += !box_is_empty(uvs[i]);
        inside += !box_is_empty(uvs[i]) && containment(survey, material, uvs[i]) > 0;
        evidence.digest = digest_add(evidence.digest, material);
    }
    if (2 * inside < seen)
        return objection("the road's UVs lie outside its materials' rectangles");
    /* One value throughout is right for a road on one page, unless it is
     * zero or half of a short. */
    const bool is_like_padding =
        is_index && distinct == 1 && (is_used[0] || tried(trial, ROAD_MAP_MATERIAL)->width == 1);
    if (!is_like_padding)
        evidence.score = (seen ? share(inside, seen) : 1) *
                         (1 + share(distinct, min_size(count, survey->mapping_records.count)));
    return evidence;
}

const struct question road_map_materials = {
    {ROAD_MAP_MATERIAL}, prepare_road_map, .judge = judge_road_map};

static bool prepare_textures(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    return survey->scenery.has_pools && survey->mappings && trial->bank->pages.size &&
           is_known(survey->layout, MATERIAL_PAGE);
}

static uint32_t include_uv(void *uvs, struct span corner)
{
    box_include(uvs, (struct vec3){span_f32(corner, CORNER_U), span_f32(corner, CORNER_V), 0});
    return 0;
}

static void skip_triangle(void *context, uint32_t a, uint32_t b, uint32_t c)
{
    (void)context, (void)a, (void)b, (void)c;
}

static struct evidence judge_textures(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct mesh_set *set = &survey->scenery;
    const bool as_page = choice_of(survey->layout, DESCRIPTOR_TEXTURE) == CHOICE_PAGE;
    const size_t count = min_size(set->run_count, SAMPLE_RECORDS);
    struct evidence evidence = {0};
    for (size_t i = 0; i < count; i++) {
        const struct run *run = &set->runs[spread_index(i, count, set->run_count)];
        const struct strips strips = strips_describe(survey, run->descriptor);
        struct box uvs = box_empty();
        if (!run->faces || !strips.is_textured)
            continue;
        strips_expand(survey->bytes, &strips, (struct expander){include_uv, skip_triangle, &uvs});
        spend(survey, run->count);
        evidence.score += as_page ? strips.texture < trial->bank->pages.size
                                  : containment(survey, strips.texture, uvs);
        evidence.digest =
            digest_add(evidence.digest, as_page || strips.texture >= survey->mapping_records.count
                                            ? strips.texture
                                            : page_read(survey, &survey->mappings[strips.texture]));
    }
    /* The descriptors are said to resemble a car's, which name pages. */
    evidence.score *= as_page ? USUAL_PLACE : 1;
    return evidence;
}

const struct question descriptor_textures = {
    {DESCRIPTOR_TEXTURE}, prepare_textures, NULL, judge_textures, .has_default = true};
