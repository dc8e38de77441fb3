#include "model/read/track.h"

#include "model/objects.h"
#include "model/read/gaps.h"

/* 0 for none. */
static uint32_t colour_size(const struct survey *survey, const struct road *road)
{
    const uint32_t size = place_of(survey->layout, ROAD_COLOURS)->value;
    const uint32_t length = road->rows * road->columns * size;
    return road->colours && span_has(survey->bytes, road->colours, length) &&
                   !colours_are_blank(span_slice(survey->bytes, road->colours, length), size)
               ? size
               : 0;
}

static void read_colour(const struct survey *survey, uint64_t at, uint32_t size, uint8_t colour[3])
{
    const uint32_t stored = size == 4 ? span_u32(survey->bytes, at) : span_u16(survey->bytes, at);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t level = size == 4 ? stored >> 8 * i & 255 : (stored >> 5 * i & 31) << 3;
        colour[i] = !size                            ? 255
                    : survey->format->game == VR2_PC ? (uint8_t)level
                                                     : psx_shade(level);
    }
}

static void add_road(struct reading *reading, size_t number, const struct track_painter *painter)
{
    const struct survey *survey = reading->survey;
    struct scene_builder *builder = &reading->builder;
    const struct road *road = &survey->roads[number];
    const struct road_paint paint = road_paint_read(survey, road);
    const struct vec3 origin = object_origin(survey, road->owner);
    const uint32_t size = colour_size(survey, road);
    builder_object(builder, arena_format(survey->arena, "road_%03zu", number),
                   IS_ROAD | (size ? HAS_COLOURS : 0) | (road->surfaces ? HAS_SURFACES : 0));
    struct corner *grid =
        ARENA_NEW(survey->arena, struct corner, (size_t)road->rows * road->columns);
    for (uint32_t i = 0; i < road->rows * road->columns; i++) {
        grid[i].position =
            builder_position(builder, vec3_add(vertex_read(survey, road->positions, i), origin));
        grid[i].normal = NO_INDEX;
        read_colour(survey, road->colours + (uint64_t)i * size, size, grid[i].colour);
    }
    for (uint32_t cell = 0; cell < road_cells(road); cell++) {
        const uint32_t top_left = cell + cell / (road->columns - 1);
        struct corner corners[4];
        for (uint32_t i = 0; i < 4; i++) {
            corners[i] = grid[top_left + i % 2 + i / 2 * road->columns];
            corners[i].surface = span_u8(survey->bytes, (uint64_t)road->surfaces + cell);
        }
        const uint32_t material =
            painter->paint_cell(reading, road, &paint, cell, corners, painter->context);
        builder_face(builder, corners, 4, material);
    }
    report_count(reading->report, "roads", 1);
    report_count(reading->report, "road_cells", road_cells(road));
}

static void report_left_out(struct reading *reading, const char *layer, size_t count, size_t total,
                            const char *what, const struct error *why)
{
    if (count)
        report_gap(
            reading->report, layer,
            arena_format(reading->survey->arena, "%zu of %zu %s are left out", count, total, what),
            why);
}

static void add_roads(struct reading *reading, const struct track_painter *painter)
{
    const struct survey *survey = reading->survey;
    const size_t count = survey->road_records.count;
    size_t unsound = 0;
    size_t unowned = 0;
    struct error why;
    report_layer(reading->report, "road",
                 format_leaves_open(survey->format, OBJECT_ROAD) ? BASIS_SOLVED : BASIS_STATED);
    if (!part_is_whole(reading, PART_ROADS, "road", "the whole road is missing"))
        return;
    for (size_t i = 0; i < count; i++) {
        const struct road *road = &survey->roads[i];
        unsound += road->is_unsound;
        unowned += road->rows && road->owner == NO_OWNER;
        if (road->rows && road->owner != NO_OWNER)
            add_road(reading, i, painter);
    }
    fail(&why, CAUSE_MALFORMED, "their records contradict their own counts or bounds");
    report_left_out(reading, "road", unsound, count, "stretches", &why);
    fail(&why, CAUSE_UNRESOLVED, "no object owns them, so they have no place");
    report_left_out(reading, "road", unowned, count, "stretches", &why);
    if (count && !fields_are_known(survey->layout, ROAD_COLOURS, ROAD_COLOURS, &why))
        report_gap(reading->report, "road", "its vertex colours are missing", &why);
}

static void add_scenery(struct reading *reading, const struct track_painter *painter)
{
    const struct survey *survey = reading->survey;
    const struct mesh_set *set = &survey->scenery;
    size_t unowned = 0;
    struct error why;
    report_layer(reading->report, "scenery", BASIS_SOLVED);
    if (!part_is_whole(reading, PART_MESHES, "scenery", "all of it is missing") || !set->has_pools)
        return;
    report_count(reading->report, "groups", survey->groups.count);
    report_count(reading->report, "meshes", set->meshes.count);
    for (size_t i = 0; i < set->meshes.count; i++) {
        const uint32_t owner = survey->group_owners[set->meshes.parent[i]];
        if (owner == NO_OWNER) {
            unowned += set->first_runs[i] != set->first_runs[i + 1];
            continue;
        }
        const char *label = painter->labels ? painter->labels[owner] : NULL;
        const struct transform transform = transform_of_shift(object_origin(survey, owner));
        builder_object(&reading->builder,
                       arena_format(survey->arena, "scenery_%03zu%s%s", i, label ? "_" : "",
                                    label ? label : ""),
                       IS_SCENERY);
        reading_add_mesh(reading, set, i, &transform, painter->add_run, painter->context);
    }
    reading_check_runs(reading, set, "scenery");
    fail(&why, CAUSE_UNRESOLVED, "no object owns them, so they have no place");
    report_left_out(reading, "scenery", unowned, set->meshes.count, "meshes", &why);
}

bool track_add(struct reading *reading, const struct track_painter *painter)
{
    report_layer(reading->report, "placement",
                 format_leaves_open(reading->survey->format, ROOT_OBJECTS) ? BASIS_SOLVED
                                                                           : BASIS_STATED);
    if (!part_is_whole(reading, PART_OBJECTS, "placement", "the whole track is missing"))
        return false;
    add_roads(reading, painter);
    add_scenery(reading, painter);
    return true;
}
