/* Where V-Rally 2's PlayStation root keeps its tables, judged by what
 * their records must satisfy. */
#include "model/solve/questions.h"

#include "model/objects.h"
#include "model/roads.h"

static enum record record_of(const struct trial *trial)
{
    const enum field pointer = trial->question->fields[0];
    return pointer == ROOT_OBJECTS ? RECORD_OBJECT
           : pointer == ROOT_ROADS ? RECORD_ROAD
                                   : RECORD_MAPPING;
}

static bool is_sound(const struct survey *survey, enum record record, uint32_t at)
{
    struct mapping mapping;
    spend(survey, 4);
    return record == RECORD_OBJECT ? object_is_sound(survey->bytes, VR2_PSX, at)
           : record == RECORD_ROAD ? road_read(survey, at).rows != 0
                                   : mapping_follow(survey->bytes, at, &mapping);
}

/* Roads are of no use without the objects that place them. */
static bool prepare_table(struct trial *trial)
{
    return record_of(trial) != RECORD_ROAD || trial->survey->objects.count;
}

static const char *screen_table(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    if (field != trial->question->fields[0])
        return NULL;
    const uint32_t at = field_value(survey, field, 0);
    const enum record record = record_of(trial);
    /* The first record may be the one that is amiss. */
    return at % 4 == 0 && (is_sound(survey, record, at) ||
                           is_sound(survey, record, at + record_size(survey->layout, record)))
               ? NULL
               : "it does not point to such a record";
}

static struct evidence judge_table(struct trial *trial)
{
    struct records table;
    const char *misfit =
        table_read(trial->survey, trial->question->fields[0], record_of(trial), &table);
    size_t failing = 0;
    for (size_t i = 0; i < table.count; i++) {
        failing += !is_sound(trial->survey, record_of(trial), table.at[i]);
        if (failing > 1 && !mostly(table.count - failing, table.count))
            return objection("many records of the table break their stated identity");
    }
    const enum field pointer = trial->question->fields[0];
    const bool follows = tried(trial, pointer + 1)->offset == tried(trial, pointer)->offset + 4;
    /* Between counts that reach the same sound records, the one with nothing else is right. */
    return (struct evidence){(double)(table.count - failing) - share(failing, table.count + 1) +
                                 TIE_BREAKER * follows,
                             .objection = misfit};
}

const struct question object_table = {
    {ROOT_OBJECTS, ROOT_OBJECT_COUNT}, prepare_table, screen_table, judge_table, .is_exact = true};
const struct question road_table = {
    {ROOT_ROADS, ROOT_ROAD_COUNT}, prepare_table, screen_table, judge_table, .is_exact = true};
const struct question mapping_table = {
    {ROOT_MAPPINGS, ROOT_MAPPING_COUNT, SIZE_OF + RECORD_MAPPING},
    prepare_table,
    screen_table,
    judge_table,
    .is_exact = true,
    .needs_only_materials = true};

static uint32_t lowest_clut(const struct survey *survey)
{
    uint32_t lowest = UINT32_MAX;
    for (size_t i = 0; survey->mappings && i < survey->mapping_records.count; i++)
        if (survey->mappings[i].rectangle_at && survey->mappings[i].clut_at < lowest)
            lowest = survey->mappings[i].clut_at;
    return lowest;
}

static bool prepare_cluts(struct trial *trial)
{
    return lowest_clut(trial->survey) != UINT32_MAX;
}

/* The table starts at the root's nearest pointer below the entries that mappings use. */
static struct evidence judge_cluts(struct trial *trial)
{
    const uint32_t at = field_value(trial->survey, ROOT_CLUTS, 0);
    const uint32_t lowest = lowest_clut(trial->survey);
    if (at > lowest || (lowest - at) % CLUT_BYTES ||
        !claims_are_free(trial->survey->claims, at, lowest - at))
        return objection("it does not point to the table that holds the mappings' palettes");
    return (struct evidence){.score = 1 + share(at, lowest)};
}

const struct question clut_table = {{ROOT_CLUTS}, prepare_cluts,    NULL,
                                    judge_cluts,  .is_exact = true, .needs_only_materials = true};
