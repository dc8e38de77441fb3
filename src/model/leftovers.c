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
    if (survey->format->is_track && lists_go_on(&beyond, RECORD_MESH, &set->meshes))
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

/* Whether this byte of the descriptors varies, and is filled only where that many faces could still
 * follow. */
static bool counts_what_follows(struct survey *survey, struct claims *targets, const uint64_t *ends,
                                uint32_t offset, uint32_t least_size)
{
    const struct records *descriptors = &survey->scenery.descriptors;
    const uint8_t first = span_u8(survey->bytes, (uint64_t)descriptors->at[0] + offset);
    bool varies = false;
    for (size_t i = 0; i < descriptors->count; i++) {
        const uint32_t length =
            least_size * span_u8(survey->bytes, (uint64_t)descriptors->at[i] + offset);
        varies |= length != least_size * first;
        if (length && ends[i] &&
            !(claims_are_free(survey->claims, ends[i], length) &&
              claims_are_free(targets, ends[i] + 1, length - 1)))
            return false;
    }
    return varies;
}

static bool is_in_known_field(const struct layout *layout, uint32_t offset)
{
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
        if (place_of(layout, field)->form.record == RECORD_DESCRIPTOR &&
            place_covers(place_of(layout, field), offset, 1))
            return true;
    return false;
}

enum field type_that_is_missed(struct survey *survey)
{
    const struct layout *layout = survey->layout;
    const struct records *descriptors = &survey->scenery.descriptors;
    const struct face_kind *unseen = NULL;
    size_t excused = 0;
    size_t columns = 0;
    for (const struct face_kind *kind = survey->format->kinds;
         kind < survey->format->kinds + survey->format->kind_count; kind++) {
        const struct place *count = place_of(layout, COUNT_OF_TYPE + kind->type);
        excused += !count->width && !kind->size;
        if (!count->width && kind->size && (!unseen || kind->size < unseen->size))
            unseen = kind;
    }
    if (!unseen || !descriptors->count || !has_count_per_type(layout))
        return NO_FIELD;
    struct survey beyond = *survey;
    struct claims *targets = targets_find(survey);
    uint64_t *ends = ARENA_NEW(survey->arena, uint64_t, descriptors->count);
    for (size_t i = 0; i < descriptors->count; i++)
        ends[i] = end_of_runs(&beyond, descriptors->at[i]);
    for (uint32_t offset = 0; offset < record_size(layout, RECORD_DESCRIPTOR); offset++)
        columns += !is_in_known_field(layout, offset) &&
                   counts_what_follows(&beyond, targets, ends, offset, unseen->size);
    return columns > excused ? COUNT_OF_TYPE + unseen->type : NO_FIELD;
}
