/* Where a group keeps its list of meshes, and a mesh its list of descriptors. */
#include "model/solve/questions.h"

#include "model/objects.h"
#include "model/solve/pointers.h"

static bool column_points_on(struct survey *survey, const struct records *records, uint32_t offset)
{
    const size_t most_failing = most_strays(records->count);
    size_t filled = 0;
    size_t failing = 0;
    for (size_t i = 0; i < records->count && failing <= most_failing; i++) {
        const uint32_t word = span_u32(survey->bytes, (uint64_t)records->at[i] + offset);
        filled += word != 0;
        failing += (word != 0) & !could_be_pointer(survey, word);
    }
    spend(survey, filled + records->count / 4);
    return filled && mostly(filled - failing, filled);
}

/*
 * Meshes and descriptors both point on to data of their own, which no other array does. So a list
 * scores one for each record that does, and a count that stops short scores less.
 */
static struct evidence judge_lists(struct survey *survey, enum field pointer,
                                   const struct records *parents, enum record record)
{
    const uint32_t size = record_size(survey->layout, record);
    struct records children;
    struct evidence evidence = {.objection =
                                    lists_read(survey, pointer, parents, record, &children)};
    if (evidence.objection)
        return evidence;
    uint32_t *columns = ARENA_NEW(survey->arena, uint32_t, size / 4);
    size_t column_count = 0;
    size_t pointing = 0;
    for (uint32_t offset = 0; offset < size; offset += 4)
        if (column_points_on(survey, &children, offset))
            columns[column_count++] = offset;
    for (size_t i = 0; i < children.count; i++) {
        enum sharing best = CLASH;
        for (size_t k = 0; k < column_count; k++) {
            const enum sharing sharing = claim_array(
                survey->claims, span_u32(survey->bytes, (uint64_t)children.at[i] + columns[k]), 1);
            best = sharing < best ? sharing : best;
        }
        evidence.score += best == FRESH ? 1 : best == SHARED ? TIE_BREAKER : -STRAY_SHARE;
        pointing += best != CLASH;
        if (best != CLASH)
            evidence.digest =
                digest_add(evidence.digest, children.at[i] + ((uint64_t)children.parent[i] << 32));
    }
    /* Lists of one record read alike at any size that fits, and the largest leaves no gap. */
    evidence.score += pointing ? size * TIE_BREAKER : 0;
    return 2 * pointing > children.count ? evidence
                                         : objection("the records of its lists point to nothing");
}

/* A first look at a few lists, spread over all, spares most candidates the rest. */
static const char *screen_lists(struct survey *survey, enum field pointer,
                                const struct records *parents, enum record record)
{
    uint32_t at[2 * TELLING_COUNT];
    if (parents->count < 2 * COUNT_OF(at))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(at); i++)
        at[i] = parents->at[spread_index(i, COUNT_OF(at), parents->count)];
    return judge_lists(survey, pointer, &(struct records){at, NULL, COUNT_OF(at)}, record)
        .objection;
}

static bool prepare_meshes(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    return survey->gaps[PART_MESHES].field && !survey->gaps[PART_MESHES].misfit;
}

static const char *screen_meshes(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    if (field == ROOT_GROUPS)
        return could_be_pointer(survey, field_value(survey, field, 0))
                   ? NULL
                   : "it does not point to unexplained data";
    const char *misfit = table_read(survey, ROOT_GROUPS, RECORD_GROUP, &survey->groups);
    if (!misfit && field == GROUP_MESH_COUNT)
        return screen_lists(survey, GROUP_MESHES, &survey->groups, RECORD_MESH);
    if (!misfit && field == SIZE_OF + RECORD_GROUP)
        return group_owners_read(survey);
    return misfit || field != GROUP_MESHES ? misfit
                                           : screen_pointer(survey, field, &survey->groups);
}

static struct evidence judge_meshes(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const char *misfit = table_read(survey, ROOT_GROUPS, RECORD_GROUP, &survey->groups);
    return misfit ? objection(misfit)
                  : judge_lists(survey, GROUP_MESHES, &survey->groups, RECORD_MESH);
}

const struct question mesh_lists = {
    {ROOT_GROUPS, ROOT_GROUP_COUNT, SIZE_OF + RECORD_GROUP, GROUP_MESHES, GROUP_MESH_COUNT},
    prepare_meshes,
    screen_meshes,
    judge_meshes,
    .is_exact = true};

static bool prepare_descriptors(struct trial *trial)
{
    struct records *meshes = &trial->survey->scenery.meshes;
    meshes->count = min_size(meshes->count, 2 * (size_t)SAMPLE_RECORDS);
    return meshes->count != 0;
}

static const char *screen_descriptors(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    if (field == MESH_DESCRIPTOR_COUNT)
        return screen_lists(survey, MESH_DESCRIPTORS, &survey->scenery.meshes, RECORD_DESCRIPTOR);
    return field == MESH_DESCRIPTORS ? screen_pointer(survey, field, &survey->scenery.meshes)
                                     : NULL;
}

static struct evidence judge_descriptors(struct trial *trial)
{
    return judge_lists(trial->survey, MESH_DESCRIPTORS, &trial->survey->scenery.meshes,
                       RECORD_DESCRIPTOR);
}

const struct question descriptor_lists = {
    {MESH_DESCRIPTORS, SIZE_OF + RECORD_DESCRIPTOR, MESH_DESCRIPTOR_COUNT},
    prepare_descriptors,
    screen_descriptors,
    judge_descriptors,
    .is_exact = true};
