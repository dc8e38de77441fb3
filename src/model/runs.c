#include "model/runs.h"

#include "base/limits.h"

static enum run_state state_of(struct span bytes, const struct face_kind *kind, uint64_t at,
                               uint32_t count)
{
    if (!count)
        return RUN_EMPTY;
    if (kind && !kind->size)
        return RUN_AUXILIARY;
    if (!kind || !at || !span_holds(bytes, at, count, kind->size))
        return RUN_UNKNOWN;
    return kind->indices ? RUN_FACES : RUN_BILLBOARDS;
}

static struct run run_at(const struct survey *survey, uint32_t descriptor,
                         const struct face_kind *kind, uint64_t at, uint32_t count)
{
    const enum run_state state = state_of(survey->bytes, kind, at, count);
    const bool has_size = kind && (state == RUN_FACES || state == RUN_BILLBOARDS);
    return (struct run){.state = state,
                        .descriptor = descriptor,
                        .kind = kind,
                        .at = (uint32_t)at,
                        .bytes = has_size ? count * kind->size : 0,
                        .count = count};
}

bool has_count_per_type(const struct layout *layout)
{
    for (enum field field = COUNT_OF_TYPE; field < COUNT_OF_TYPE + FACE_TYPES; field++)
        if (is_known(layout, field))
            return true;
    return false;
}

bool has_own_pointers(const struct layout *layout)
{
    const struct place *first = NULL;
    for (enum field field = FACES_OF_TYPE; field < COUNT_OF_TYPE; field++) {
        const struct place *pointer = place_of(layout, field);
        if (first && pointer->width && pointer->offset != first->offset)
            return true;
        first = first || !pointer->width ? first : pointer;
    }
    return false;
}

struct run run_of_type(struct survey *survey, uint32_t descriptor, const struct face_kind *kind)
{
    const struct layout *layout = survey->layout;
    const uint32_t count = field_value(survey, COUNT_OF_TYPE + kind->type, descriptor);
    if (!count)
        return (struct run){.state = RUN_EMPTY};
    uint64_t at = field_value(survey, FACES_OF_TYPE + kind->type, descriptor);
    /* Types that share a pointer lie back to back, in the order of their counts. */
    for (size_t i = 0; i < survey->format->kind_count; i++) {
        const struct face_kind *other = &survey->format->kinds[i];
        if (place_of(layout, COUNT_OF_TYPE + other->type)->offset <
                place_of(layout, COUNT_OF_TYPE + kind->type)->offset &&
            places_equal(place_of(layout, FACES_OF_TYPE + other->type),
                         place_of(layout, FACES_OF_TYPE + kind->type)))
            at += (uint64_t)field_value(survey, COUNT_OF_TYPE + other->type, descriptor) *
                  (other->size ? other->size : record_size(layout, RECORD_AUXILIARY));
    }
    return run_at(survey, descriptor, kind, at, count);
}

static struct run run_of_strips(struct survey *survey, uint32_t descriptor)
{
    struct strips strips = strips_describe(survey, descriptor);
    struct run run = {.state = RUN_UNKNOWN, .descriptor = descriptor, .at = strips.at};
    if (!strips.count || strips.is_auxiliary) {
        run.state = strips.count ? RUN_AUXILIARY : RUN_EMPTY;
    } else if (strips_measure(survey, &strips)) {
        run.state = RUN_FACES;
        run.bytes = strips.bytes;
        run.count = strips.triangles;
    }
    return run;
}

struct run run_of_descriptor(struct survey *survey, uint32_t descriptor)
{
    const struct model_format *format = survey->format;
    if (!format->kinds)
        return run_of_strips(survey, descriptor);
    const uint32_t type = field_value(survey, DESCRIPTOR_TYPE, descriptor);
    const uint32_t at = field_value(survey, DESCRIPTOR_FACES, descriptor);
    const struct face_kind *kind = NULL;
    for (size_t i = 0; i < format->kind_count; i++)
        kind = format->kinds[i].type == type ? &format->kinds[i] : kind;
    return run_at(survey, descriptor, kind, at,
                  field_value(survey, DESCRIPTOR_FACE_COUNT, descriptor));
}

/* A pass of unknown size claims its first byte, so that no other run may cover it. */
static bool claim_run(struct survey *survey, struct run *run)
{
    if (run->state == RUN_UNKNOWN || (run->state == RUN_AUXILIARY && !run->at))
        return true;
    const enum sharing sharing = claim_array(survey->claims, run->at, max_size(run->bytes, 1));
    run->is_shared = sharing == SHARED;
    /* A stated stream needs no proof, and an auxiliary pass may lie anywhere. */
    return sharing != CLASH || !format_leaves_open(survey->format, MESH_DESCRIPTORS) ||
           run->state == RUN_AUXILIARY;
}

const char *runs_read(struct survey *survey, struct mesh_set *set)
{
    const bool is_per_type = has_count_per_type(survey->layout);
    const size_t a_descriptor = is_per_type ? survey->format->kind_count : 1;
    const bool is_checked = format_leaves_open(survey->format, MESH_DESCRIPTORS);
    struct run *runs = ARENA_ROOM(survey->arena, struct run, set->descriptors.count * a_descriptor);
    size_t count = 0;
    size_t unknown = 0;
    for (size_t i = 0; i < set->descriptors.count; i++) {
        const uint32_t descriptor = set->descriptors.at[i];
        for (size_t k = 0; k < a_descriptor; k++) {
            struct run *run = &runs[count];
            *run = is_per_type ? run_of_type(survey, descriptor, &survey->format->kinds[k])
                               : run_of_descriptor(survey, descriptor);
            run->mesh = set->descriptors.parent[i];
            if (run->state == RUN_UNKNOWN && is_checked &&
                !mostly(set->descriptors.count - ++unknown, set->descriptors.count))
                return "many face lists are of no known type, or lie outside the resource";
            if (run->state == RUN_EMPTY)
                continue;
            if (!claim_run(survey, run))
                return "a face list overlaps other data";
            count++;
        }
    }
    set->runs = runs;
    set->run_count = count;
    set->first_runs = ARENA_NEW(survey->arena, size_t, set->meshes.count + 1);
    for (size_t mesh = 0, run = 0; mesh <= set->meshes.count; mesh++) {
        while (run < count && runs[run].mesh < mesh)
            run++;
        set->first_runs[mesh] = run;
    }
    return NULL;
}

/* A lane for each corner, which the compiler does at once. */
static void measure_indices(struct run *run)
{
    struct face lowest = {{UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
    struct face highest = {0};
    for (const struct face *face = run->faces; face < run->faces + run->count; face++) {
        for (size_t i = 0; i < 4; i++) {
            lowest.index[i] = face->index[i] < lowest.index[i] ? face->index[i] : lowest.index[i];
            highest.index[i] =
                face->index[i] > highest.index[i] ? face->index[i] : highest.index[i];
        }
    }
    run->lowest = UINT32_MAX;
    for (size_t i = 0; run->count && i < 4; i++)
        run->lowest = (uint32_t)min_size(run->lowest, lowest.index[i]);
    run->pool_count =
        (uint32_t)max_size(run->pool_count, run->count ? face_highest(highest) + 1 : 0);
}

/* Returns how many of the faces name a vertex twice. */
static size_t read_indices(struct span bytes, struct place indices, struct run run)
{
    const struct face_kind kind = *run.kind;
    size_t collapsed = 0;
    for (uint32_t k = 0; k < run.count; k++) {
        const struct face face = face_read(bytes, &kind, &indices, run.at + k * kind.size);
        collapsed += !face_is_proper(face, 3);
        run.faces[k] = face;
    }
    return collapsed;
}

const char *faces_read(struct survey *survey, struct mesh_set *set)
{
    size_t faces = 0;
    for (size_t i = 0; i < set->run_count; i++)
        faces += set->runs[i].state == RUN_FACES ? set->runs[i].count : 0;
    if (faces > LIMIT_TRIANGLES)
        return too_many_triangles;
    for (size_t i = 0; i < set->run_count; i++) {
        struct run *run = &set->runs[i];
        const struct face_kind *kind = run->kind;
        if (run->state != RUN_FACES || (kind && !is_known(survey->layout, kind->indices)))
            continue;
        run->faces = ARENA_ROOM(survey->arena, struct face, run->count);
        spend(survey, run->count);
        if (!kind)
            run->count = strips_faces(survey, run->descriptor, run->faces);
        const size_t collapsed =
            kind ? read_indices(survey->bytes, *place_of(survey->layout, kind->indices), *run) : 0;
        if (run->count >= TELLING_COUNT && 2 * collapsed > run->count)
            return "most faces of a list name a vertex twice";
        measure_indices(run);
    }
    return NULL;
}

const char *pools_read(struct survey *survey, struct mesh_set *set)
{
    const bool in_mesh = place_of(survey->layout, VERTICES)->form.record == RECORD_MESH;
    for (size_t i = 0; i < set->run_count; i++) {
        struct run *run = &set->runs[i];
        if (!run->pool_count)
            continue;
        run->pool =
            field_value(survey, VERTICES, in_mesh ? set->meshes.at[run->mesh] : run->descriptor);
        const uint64_t bytes = (uint64_t)run->pool_count * vertex_size(survey->format);
        if (!run->pool || !span_has(survey->bytes, run->pool, bytes))
            return "the vertices that its faces name lie outside the resource";
        if (format_leaves_open(survey->format, VERTICES) &&
            !claims_are_free(survey->claims, run->pool, bytes) &&
            !(set == &survey->prop_meshes && claims_start_at(survey->claims, run->pool)))
            return "the vertices that its faces name overlap other data";
    }
    set->has_pools = true;
    return NULL;
}

void pools_claim(struct survey *survey, const struct mesh_set *set)
{
    for (size_t i = 0; i < set->run_count; i++) {
        const uint64_t bytes = (uint64_t)set->runs[i].pool_count * vertex_size(survey->format);
        if (claim_array(survey->claims, set->runs[i].pool, bytes) == CLASH)
            claim(survey->claims, set->runs[i].pool, bytes);
    }
}
