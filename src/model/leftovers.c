#include "model/leftovers.h"

#include "model/runs.h"

/* Whether this unexplained record leads on to more that is unexplained, as a real one would. */
static bool leads_on(struct survey *survey, enum record record, uint32_t at)
{
    if (!claims_are_free(survey->claims, at, record_size(survey->layout, record)))
        return false;
    if (record == RECORD_MESH)
        return list_is_unexplained(survey, MESH_DESCRIPTORS, at, RECORD_DESCRIPTOR);
    const struct run run = has_count_per_type(survey->layout)
                               ? run_of_type(survey, at, survey->format->kinds)
                               : run_of_descriptor(survey, at);
    return run.bytes && claims_are_free(survey->claims, run.at, run.bytes);
}

static bool lists_go_on(struct survey *survey, enum record record, const struct records *children)
{
    size_t lists = 0;
    size_t going_on = 0;
    size_t first_length = 0;
    bool lengths_vary = false;
    for (size_t i = 0, start = 0; i < children->count; i++) {
        if (i + 1 < children->count && children->parent[i + 1] == children->parent[i])
            continue;
        first_length = lists++ ? first_length : i + 1;
        lengths_vary |= i + 1 - start != first_length;
        start = i + 1;
        going_on += leads_on(survey, record, children->at[i] + record_size(survey->layout, record));
    }
    /* Records that nothing uses may follow the last list, which only
     * excuses a count that varies. */
    return lengths_vary ? going_on > 1 && !mostly(lists - going_on, lists) : going_on > 0;
}

static bool empty_groups_go_on(struct survey *survey)
{
    const struct records *meshes = &survey->scenery.meshes;
    bool *is_filled = ARENA_NEW(survey->arena, bool, survey->groups.count);
    for (size_t i = 0; i < meshes->count; i++)
        is_filled[meshes->parent[i]] = true;
    for (size_t i = 0; i < survey->groups.count; i++)
        if (!is_filled[i] && leads_on(survey, RECORD_MESH,
                                      field_value(survey, GROUP_MESHES, survey->groups.at[i]) +
                                          record_size(survey->layout, RECORD_HEADER)))
            return true;
    return false;
}

static bool runs_go_on(struct survey *survey, const struct mesh_set *set)
{
    size_t runs = 0;
    size_t going_on = 0;
    for (size_t i = 0; i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        if (!run->faces || !run->kind || run->is_shared)
            continue;
        const uint32_t next = run->at + run->bytes;
        const struct face face =
            face_read(survey->bytes, run->kind, place_of(survey->layout, run->kind->indices), next);
        runs++;
        going_on += claims_are_free(survey->claims, next, run->kind->size) &&
                    face_is_proper(face, run->kind->corners) &&
                    face_highest(face) < run->pool_count + INDEX_LEAP;
    }
    return going_on > 1 && share(going_on, runs) > GOING_ON_SHARE;
}

enum field count_that_stops_short(struct survey *survey)
{
    /* The records past the lists are no part of the scene, so what they hold raises no doubt. */
    struct survey beyond = *survey;
    const struct mesh_set *set = &survey->scenery;
    if (survey->format->is_track &&
        (lists_go_on(&beyond, RECORD_MESH, &set->meshes) || empty_groups_go_on(&beyond)))
        return GROUP_MESH_COUNT;
    if (format_leaves_open(survey->format, MESH_DESCRIPTORS) &&
        lists_go_on(&beyond, RECORD_DESCRIPTOR, &set->descriptors))
        return MESH_DESCRIPTOR_COUNT;
    return runs_go_on(&beyond, set) ? DESCRIPTOR_FACE_COUNT : NO_FIELD;
}

static void add_targets(const struct survey *survey, struct claims *targets,
                        const struct records *records, enum record record)
{
    for (size_t i = 0; i < records->count; i++)
        for (uint32_t offset = 0; offset < record_size(survey->layout, record); offset += 4)
            claim(targets, span_u32(survey->bytes, (uint64_t)records->at[i] + offset), 1);
}

struct claims *targets_find(const struct survey *survey)
{
    struct claims *targets = claims_new(survey->arena, survey->bytes);
    add_targets(survey, targets, &survey->objects, RECORD_OBJECT);
    add_targets(survey, targets, &survey->groups, RECORD_GROUP);
    add_targets(survey, targets, &survey->scenery.meshes, RECORD_MESH);
    add_targets(survey, targets, &survey->scenery.descriptors, RECORD_DESCRIPTOR);
    return targets;
}

bool is_boundary(struct survey *survey, struct claims *targets, uint64_t at)
{
    return !claims_are_free(survey->claims, at, 1) || !claims_are_free(targets, at, 1);
}
