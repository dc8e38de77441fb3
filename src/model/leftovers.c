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
    /* Records that nothing uses may follow the last list, which only excuses a count that varies.
     */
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

/* Where the last of a descriptor's known runs ends. */
static uint64_t end_of_runs(struct survey *survey, uint32_t descriptor)
{
    uint64_t end = 0;
    for (size_t i = 0; i < survey->format->kind_count; i++) {
        const struct face_kind *kind = &survey->format->kinds[i];
        const struct run run = run_of_type(survey, descriptor, kind);
        const uint32_t stride =
            kind->size ? kind->size : record_size(survey->layout, RECORD_AUXILIARY);
        end =
            max_size(end, run.count ? run.at + (uint64_t)run.count * stride
                                    : field_value(survey, FACES_OF_TYPE + kind->type, descriptor));
    }
    return end;
}

/* What follows the known runs of each descriptor. */
struct remains {
    struct survey *survey;
    struct claims *targets;
    uint64_t *ends;
    uint32_t vertices; /* the most that any run uses */
};

static uint32_t count_at(const struct survey *survey, size_t descriptor, uint32_t offset)
{
    return span_u8(survey->bytes, (uint64_t)survey->scenery.descriptors.at[descriptor] + offset);
}

/* Whether this byte varies, and is filled only where that many records could still follow. */
static bool counts_what_follows(const struct remains *remains, uint32_t offset, uint32_t size)
{
    bool varies = false;
    for (size_t i = 0; i < remains->survey->scenery.descriptors.count; i++) {
        const uint32_t length = size * count_at(remains->survey, i, offset);
        varies |= length != size * count_at(remains->survey, 0, offset);
        if (length && !(claims_are_free(remains->survey->claims, remains->ends[i], length) &&
                        claims_are_free(remains->targets, remains->ends[i] + 1, length - 1)))
            return false;
    }
    return varies;
}

static bool counts_faces(const struct remains *remains, uint32_t offset,
                         const struct face_kind *kind)
{
    const struct survey *survey = remains->survey;
    for (size_t i = 0; i < survey->scenery.descriptors.count; i++) {
        const struct face face = face_read(
            survey->bytes, kind, place_of(survey->layout, kind->indices), remains->ends[i]);
        if (count_at(survey, i, offset) && !(face_is_proper(face, kind->corners) &&
                                             face_highest(face) < remains->vertices + INDEX_LEAP))
            return false;
    }
    return true;
}

static bool is_in_known_field(const struct layout *layout, uint32_t offset)
{
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
        if (place_of(layout, field)->form.record == RECORD_DESCRIPTOR &&
            place_covers(place_of(layout, field), offset, 1))
            return true;
    return false;
}

/* One unexplained count may be that of type 8, but no more, and none that leads to faces. */
static bool is_missed(const struct remains *remains, const struct face_kind *kind)
{
    const struct layout *layout = remains->survey->layout;
    size_t columns =
        is_known(layout, AUXILIARY_COUNT) && !place_of(layout, AUXILIARY_COUNT)->width ? 0 : 1;
    for (uint32_t offset = 0; offset < record_size(layout, RECORD_DESCRIPTOR); offset++)
        if (!is_in_known_field(layout, offset) &&
            counts_what_follows(remains, offset, kind->size) &&
            (++columns > 1 || counts_faces(remains, offset, kind)))
            return true;
    return kind->size == record_size(layout, RECORD_AUXILIARY);
}

enum field type_that_is_missed(const struct survey *survey)
{
    const struct mesh_set *set = &survey->scenery;
    if (!has_count_per_type(survey->layout))
        return NO_FIELD;
    struct survey beyond = *survey;
    struct remains remains = {&beyond, targets_find(survey),
                              ARENA_NEW(survey->arena, uint64_t, set->descriptors.count), 0};
    for (size_t i = 0; i < set->descriptors.count; i++)
        remains.ends[i] = end_of_runs(&beyond, set->descriptors.at[i]);
    for (size_t i = 0; i < set->run_count; i++)
        remains.vertices = (uint32_t)max_size(remains.vertices, set->runs[i].pool_count);
    for (size_t i = 0; i < survey->format->kind_count; i++) {
        const struct face_kind *kind = &survey->format->kinds[i];
        if (kind->size && !place_of(survey->layout, COUNT_OF_TYPE + kind->type)->width &&
            is_missed(&remains, kind))
            return COUNT_OF_TYPE + kind->type;
    }
    return NO_FIELD;
}
