#include "model/missed_types.h"

#include "model/leftovers.h"
#include "model/runs.h"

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

/* A place for each descriptor, where faces that no run covers could start. */
struct remains {
    struct survey *survey;
    struct claims *targets; /* NULL where the places come from a pointer */
    uint64_t *starts;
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
        if (length && !claims_are_free(remains->survey->claims, remains->starts[i], length))
            return false;
    }
    return varies;
}

/* Whether most of what this byte would count is where no pointer leads. */
static bool counts_orphans(const struct remains *remains, uint32_t offset)
{
    int orphans = 0;
    for (size_t i = 0; i < remains->survey->scenery.descriptors.count; i++)
        if (count_at(remains->survey, i, offset))
            orphans += !remains->targets || claims_are_free(remains->targets, remains->starts[i], 1)
                           ? 1
                           : -1;
    return orphans > 0;
}

static bool counts_faces(const struct remains *remains, uint32_t offset,
                         const struct face_kind *kind)
{
    const struct survey *survey = remains->survey;
    int proper = 0;
    for (size_t i = 0; i < survey->scenery.descriptors.count; i++) {
        if (!count_at(survey, i, offset))
            continue;
        const struct face face = face_read(
            survey->bytes, kind, place_of(survey->layout, kind->indices), remains->starts[i]);
        if (face_highest(face) >= remains->vertices + INDEX_LEAP)
            return false;
        proper += face_is_proper(face, kind->corners) ? 1 : -1;
    }
    return proper >= 0;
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
static enum field type_in(const struct remains *remains, size_t excused)
{
    const struct survey *survey = remains->survey;
    for (const struct face_kind *kind = survey->format->kinds;
         kind < survey->format->kinds + survey->format->kind_count; kind++) {
        size_t columns = 0;
        if (!kind->size || place_of(survey->layout, COUNT_OF_TYPE + kind->type)->width)
            continue;
        if (kind->size == record_size(survey->layout, RECORD_AUXILIARY))
            return COUNT_OF_TYPE + kind->type;
        for (uint32_t offset = 0; offset < record_size(survey->layout, RECORD_DESCRIPTOR); offset++)
            if (counts_what_follows(remains, offset, kind->size) &&
                !is_in_known_field(survey->layout, offset) &&
                ((columns += counts_orphans(remains, offset)) > excused ||
                 (kind->indices && counts_faces(remains, offset, kind))))
                return COUNT_OF_TYPE + kind->type;
    }
    return NO_FIELD;
}

enum field type_that_is_missed(const struct survey *survey)
{
    const struct mesh_set *set = &survey->scenery;
    const struct layout *layout = survey->layout;
    if (!has_count_per_type(layout))
        return NO_FIELD;
    struct survey beyond = *survey;
    struct remains remains = {&beyond, targets_find(survey),
                              ARENA_NEW(survey->arena, uint64_t, set->descriptors.count), 0};
    for (size_t i = 0; i < set->descriptors.count; i++)
        remains.starts[i] = end_of_runs(&beyond, set->descriptors.at[i]);
    for (size_t i = 0; i < set->run_count; i++)
        remains.vertices = (uint32_t)max_size(remains.vertices, set->runs[i].pool_count);
    enum field missed = type_in(&remains, is_known(layout, AUXILIARY_COUNT) &&
                                              !place_of(layout, AUXILIARY_COUNT)->width);
    /* Where types have pointers of their own, a spare pointer and count are a type too. */
    remains.targets = NULL;
    for (uint32_t offset = 0; !missed && offset < record_size(layout, RECORD_DESCRIPTOR);
         offset += 4) {
        for (size_t i = 0; i < set->descriptors.count; i++)
            remains.starts[i] = span_u32(survey->bytes, (uint64_t)set->descriptors.at[i] + offset);
        if (has_own_pointers(layout) && !is_in_known_field(layout, offset))
            missed = type_in(&remains, 0);
    }
    return missed;
}
