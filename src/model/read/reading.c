#include "model/read/reading.h"

#include "model/read/gaps.h"
#include "model/read/tiles.h"
#include "model/roads.h"

bool part_is_whole(struct reading *reading, enum part part, const char *layer, const char *missing)
{
    const struct gap gap = reading->survey->gaps[part];
    struct error why;
    if (!gap.field)
        return true;
    gap_explain(reading->survey->layout, gap, &why);
    report_gap(reading->report, layer, missing, &why);
    return false;
}

void reading_bare_faces(struct reading *reading, const struct error *why, size_t faces)
{
    if (faces && !reading->why_bare.cause)
        reading->why_bare = *why;
    reading->bare_faces += faces;
}

uint32_t reading_paint(struct reading *reading, uint32_t mapping, const struct uvs *local,
                       struct corner *corners)
{
    if (!reading->tiles || mapping >= reading->survey->mapping_records.count ||
        !reading->tiles[mapping].page) {
        reading_bare_faces(reading, &reading->why_no_tile, 1);
        return builder_untextured(&reading->builder);
    }
    for (size_t i = 0; i < local->count; i++) {
        corners[i].u = (float)local->u[i];
        corners[i].v = (float)local->v[i];
    }
    if (!reading->stand_ins[mapping])
        reading->stand_ins[mapping] =
            atlas_material(&reading->atlas, &reading->builder, reading->tiles[mapping]);
    return reading->stand_ins[mapping];
}

void reading_add_mesh(struct reading *reading, const struct mesh_set *set, size_t mesh,
                      const struct transform *transform, run_adder *add, void *context)
{
    struct scene_builder *builder = &reading->builder;
    const size_t end = set->first_runs[mesh + 1];
    uint32_t pool = 0;
    uint32_t first = 0;
    builder->mirrored = transform_mirrors(transform);
    for (size_t i = set->first_runs[mesh]; i < end; i++) {
        const struct run *run = &set->runs[i];
        if (run->state == RUN_AUXILIARY)
            report_count(reading->report, "auxiliary_passes", 1);
        if (!run->faces)
            continue;
        if (run->pool_count && run->pool != pool) {
            uint32_t count = 0;
            for (size_t k = i; k < end && (set->runs[k].pool == run->pool || !set->runs[k].pool);
                 k++)
                count = (uint32_t)max_size(count, set->runs[k].pool_count);
            pool = run->pool;
            first = (uint32_t)builder->draft.position_count;
            for (uint32_t k = 0; k < count; k++) {
                const struct vec3 point = vertex_read(reading->survey, pool, k);
                builder_position(builder, transform_point(transform, point));
                builder_own_position(builder, point);
            }
        }
        add(reading, run, first, context);
    }
}

void reading_check_runs(struct reading *reading, const struct mesh_set *set, const char *layer)
{
    const struct survey *survey = reading->survey;
    size_t unknown = 0;
    size_t unread = 0;
    struct error why;
    for (size_t i = 0; i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        unknown += run->state == RUN_UNKNOWN;
        if (run->state == RUN_FACES && !run->faces &&
            !fields_are_known(survey->layout, run->kind->indices, run->kind->indices, &why))
            unread += run->count;
    }
    if (unread)
        report_gap(reading->report, layer,
                   arena_format(survey->arena, "%zu faces are left out", unread), &why);
    if (!unknown)
        return;
    fail(&why, survey->format->kinds ? CAUSE_UNRESOLVED : CAUSE_MALFORMED,
         "they have an unknown type or unknown flags, or lie outside the resource");
    report_gap(
        reading->report, layer,
        arena_format(survey->arena, "%zu of %zu face lists are left out", unknown, set->run_count),
        &why);
}

void face_corners(const struct run *run, uint32_t face, uint32_t first_position,
                  struct corner corners[4])
{
    for (size_t i = 0; i < 4; i++)
        corners[i] = (struct corner){.position = first_position + run->faces[face].index[i],
                                     .normal = NO_INDEX,
                                     .colour = {255, 255, 255}};
}

bool colours_are_blank(struct span colours, uint32_t size)
{
    for (size_t at = 0; at < colours.size; at += size)
        if (size == 4 ? span_u32(colours, at) & 0xFFFFFF : span_u16(colours, at) & 0x7FFF)
            return false;
    return true;
}

static void bind_materials(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    const size_t count = survey->mapping_records.count;
    size_t animated = 0;
    reading->tiles = tiles_read(reading->survey, &reading->bank, &reading->why_no_tile);
    reading->stand_ins = ARENA_NEW(survey->arena, uint32_t, count);
    for (size_t i = 0; survey->mappings && i < count; i++)
        animated += mapping_frame_count(survey->bytes, &survey->mappings[i]) > 1;
    report_layer(reading->report, "texture", BASIS_SOLVED);
    report_count(reading->report, "mappings", count);
    if (animated)
        report_note(reading->report, "%zu animated materials show their first frame.", animated);
    if (is_known(survey->layout, FIRST_PAGE))
        report_count(reading->report, "page_base", place_of(survey->layout, FIRST_PAGE)->value);
    if (survey->format->is_track && is_known(survey->layout, PALETTE_ROW)) {
        report_count(reading->report, "palette_base_x",
                     (uint64_t)place_of(survey->layout, PALETTE_COLUMN)->value * PALETTE_WORDS);
        report_count(reading->report, "palette_base_y",
                     place_of(survey->layout, PALETTE_ROW)->value);
    }
}

static void report_totals(struct reading *reading)
{
    struct report *report = reading->report;
    const struct survey *survey = reading->survey;
    struct error why;
    report_count(report, "triangles", reading->model->scene->triangle_count);
    if (reading->atlas.count)
        report_count(report, "tiles", reading->atlas.count);
    if (reading->builder.collapsed)
        report_count(report, "degenerate_triangles", reading->builder.collapsed);
    if (reading->builder.unusable)
        report_problem(
            report, CAUSE_MALFORMED,
            "%zu triangles are left out for a coordinate that is infinite, absurd or no number",
            reading->builder.unusable);
    if (reading->bare_faces)
        report_gap(report, "texture",
                   arena_format(survey->arena, "%zu faces are untextured", reading->bare_faces),
                   &reading->why_bare);
    if (survey->doubted && choice_of(survey->layout, survey->doubted) == CHOICE_NONE) {
        gap_explain(survey->layout, (struct gap){survey->doubted, NULL}, &why);
        report_problem(report, why.cause, "faces may be missing: %s", why.text);
    }
    if (format_leaves_open(survey->format, VERTICES) && !report->problem_count &&
        reading->model->explained < LEAST_EXPLAINED)
        report_problem(report, CAUSE_UNRESOLVED,
                       "the layout explains only %d%% of the resource, so parts may be missing",
                       (int)(100 * reading->model->explained));
}

/* What the roads and the scenery will add. Instances are fewer, and get a share on top. */
static void expect_faces(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    const struct mesh_set *set = &survey->scenery;
    size_t positions = 0;
    size_t corners = 0;
    size_t triangles = 0;
    for (size_t i = 0; survey->roads && i < survey->road_records.count; i++) {
        positions += (size_t)survey->roads[i].rows * survey->roads[i].columns;
        corners += 4 * (size_t)road_cells(&survey->roads[i]);
        triangles += 2 * (size_t)road_cells(&survey->roads[i]);
    }
    for (size_t i = 0, of_pool = 0; set->has_pools && i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        if (!run->faces)
            continue;
        of_pool = i && run[-1].pool == run->pool && run[-1].mesh == run->mesh ? of_pool : 0;
        positions += max_size(of_pool, run->pool_count) - of_pool;
        of_pool = max_size(of_pool, run->pool_count);
        /* The triangles of a strip share most of their corners. */
        corners += run->kind ? run->count * run_corners(run) : 2 * (size_t)run->count;
        triangles += run->count * (run_corners(run) - 2);
    }
    const size_t quarters = format_has(survey->format, OBJECT_PROPS) ? 6 : 4;
    builder_expect(&reading->builder, positions * quarters / 4, corners * quarters / 4,
                   triangles * quarters / 4);
}

void scene_read(struct reading *reading)
{
    const struct model_format *format = reading->survey->format;
    struct arena *scratch = reading->survey->arena;
    struct model *model = reading->model;
    reading->report = &model->report;
    reading->builder = (struct scene_builder){.arena = reading->decode->arena,
                                              .scratch = scratch,
                                              .axes = format->axes,
                                              .draft.is_track = format->is_track};
    expect_faces(reading);
    if (format->game != VR2_PC)
        bind_materials(reading);
    format->read(reading);

    const ptrdiff_t number = model - reading->decode->asset->models + 1;
    atlas_finish(&reading->atlas, &reading->builder,
                 number > 1 ? arena_format(scratch, "atlas_%td.png", number) : "atlas.png");
    model->scene = builder_finish(&reading->builder);
    model->explained = claims_explained(reading->survey->claims, reading->extent);
    if (model->scene)
        report_totals(reading);
    else if (!reading->report->problem_count)
        report_problem(reading->report, CAUSE_MALFORMED, "it has no face that can be drawn");
}
