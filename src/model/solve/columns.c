#include "model/solve/columns.h"

#include "model/materials.h"
#include "model/runs.h"
#include "model/solve/candidates.h"
#include "model/solve/pointers.h"
#include "model/survey.h"

#include <stdlib.h>

/* Enough records for any share to two places. */
enum { MOST_MEASURED = 8192 };

struct found {
    struct survey *survey;
    uint32_t at;
};

struct collection {
    struct arena *arena;
    struct found *of[RECORD_KINDS];
    size_t counts[RECORD_KINDS];
};

static void collect(struct collection *all, struct survey *survey, enum record record, uint32_t at)
{
    if (all->counts[record] < MOST_MEASURED)
        *ARENA_PUSH(all->arena, all->of[record], all->counts[record]) = (struct found){survey, at};
}

static void collect_scene(struct collection *all, struct survey *survey)
{
    const bool is_pc = survey->format->game == VR2_PC;
    const struct records *const tables[RECORD_KINDS] = {
        [RECORD_OBJECT] = &survey->objects,
        [RECORD_GROUP] = &survey->groups,
        [RECORD_MESH] = &survey->scenery.meshes,
        [RECORD_DESCRIPTOR] = is_pc ? NULL : &survey->scenery.descriptors,
        [RECORD_BILLBOARD] = &survey->billboards,
        [RECORD_MAPPING] = is_pc ? NULL : &survey->mapping_records,
        [RECORD_MATERIAL] = is_pc ? &survey->mapping_records : NULL,
        [RECORD_ROAD_MAP] = &survey->road_map,
        [RECORD_PROP] = &survey->props,
        [RECORD_SPRITE] = &survey->sprites,
    };
    if (format_leaves_open(survey->format, ROOT_OBJECTS))
        collect(all, survey, RECORD_ROOT, 0);
    for (enum record record = RECORD_NONE; record < RECORD_KINDS; record++)
        for (size_t i = 0; tables[record] && i < tables[record]->count; i++)
            collect(all, survey, record, tables[record]->at[i]);
    for (size_t i = 0; !is_pc && survey->mappings && i < survey->mapping_records.count; i++)
        if (survey->mappings[i].rectangle_at)
            collect(all, survey, RECORD_RECTANGLE, survey->mappings[i].rectangle_at);
    for (size_t i = 0; !is_pc && i < survey->scenery.run_count; i++) {
        const struct run *run = &survey->scenery.runs[i];
        for (uint32_t k = 0;
             run->state == RUN_FACES && fields[run->kind->indices].name && k < run->count; k++)
            collect(all, survey, fields[run->kind->indices].forms[0].record,
                    run->at + k * run->kind->size + run->kind->indices_at);
    }
}

static int compare_values(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static struct column measure(const struct found *records, size_t count, uint32_t *values,
                             uint32_t offset, uint32_t width)
{
    struct column column = {.offset = offset, .width = width};
    for (size_t i = 0; i < count; i++) {
        values[i] = span_uint(records[i].survey->bytes, (uint64_t)records[i].at + offset, width);
        column.pointing += width == 4 && could_be_pointer(records[i].survey, values[i]);
    }
    qsort(values, count, sizeof *values, compare_values);
    for (size_t i = 0; i < count; i++)
        column.distinct += !i || values[i] != values[i - 1];
    column.lowest = values[0];
    column.highest = values[count - 1];
    return column;
}

/* Whether the bytes are stated, or all of them belong to a known field. */
static bool is_explained(const struct model_format *format, const struct layout *layout,
                         const struct place *place)
{
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
        if (place_of(layout, field)->form.shape != SHAPE_MARK &&
            places_overlap(place, place_of(layout, field)))
            return true;
    return !place_is_vacant(format, layout, NO_FIELD, place);
}

void columns_measure(struct arena *arena, const struct model_format *format,
                     const struct layout *layout, const struct sample *samples, size_t count,
                     struct record_columns columns[RECORD_KINDS])
{
    struct collection all = {.arena = arena};
    uint32_t *values = ARENA_NEW(arena, uint32_t, MOST_MEASURED);
    for (size_t i = 0; i < count; i++)
        collect_scene(&all, survey_scene(arena, format, layout, samples[i].bytes));
    for (enum record record = RECORD_NONE; record < RECORD_KINDS; record++) {
        struct record_columns *own = &columns[record];
        *own = (struct record_columns){.records = all.counts[record]};
        for (uint16_t offset = 0; all.of[record] && offset < record_size(layout, record);
             offset++) {
            for (uint8_t width = 4; width; width /= 2) {
                const struct place place = {
                    {SHAPE_NUMBER, (uint8_t)record, CHOICE_PLAIN}, width, .offset = offset};
                if (offset % width || is_explained(format, layout, &place))
                    continue;
                const struct column column =
                    measure(all.of[record], own->records, values, offset, width);
                *ARENA_PUSH(arena, own->items, own->count) = column;
                /* The parts of a constant say nothing more. */
                if (column.distinct == 1) {
                    offset = (uint16_t)(offset + width - 1);
                    break;
                }
            }
        }
    }
}
