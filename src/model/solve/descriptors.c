#include "model/solve/descriptors.h"

#include "model/runs.h"
#include "model/solve/pointers.h"

#include <stdlib.h>

/* A car's indices lie at a stated offset, as bytes or as shorts. A track's are not yet known. */
static bool names_vertices(const struct survey *survey, const struct run *run, uint32_t face)
{
    const struct face_kind *kind = run->kind;
    bool is_proper = !kind->indices_at;
    for (uint8_t width = 1; width <= 1 + (kind->indices == TAIL_INDICES) && !is_proper; width++)
        is_proper = face_is_proper(face_read(survey->bytes, kind,
                                             &(struct place){.width = width, .step = width},
                                             run->at + face * kind->size),
                                   kind->corners);
    return is_proper;
}

static size_t difference(struct span bytes, uint64_t a, uint64_t b, uint32_t length)
{
    size_t sum = 0;
    for (uint32_t i = 0; i < length; i++)
        sum += min_size((size_t)abs(span_u8(bytes, a + i) - span_u8(bytes, b + i)), INDEX_LEAP);
    return sum;
}

/* At the right size, a record is more like the one before than like that one shifted by a word. */
static bool follows_its_like(const struct survey *survey, const struct run *run, uint32_t face)
{
    const uint32_t size = run->kind->size;
    const uint64_t at = run->at + face * size;
    const size_t aligned = difference(survey->bytes, at, at - size, size);
    spend(survey, size / 4);
    return aligned < difference(survey->bytes, at, at - size - 4, size) &&
           aligned < difference(survey->bytes, at, at - size + 4, size);
}

/* The run's bytes if it looks like faces of its type, as many against if not, 0 if nothing tells.
 */
static double weigh_run(struct survey *survey, struct claims *targets, const struct run *run)
{
    if (!run->bytes)
        return 0;
    if (run->count == 1)
        return !targets || !names_vertices(survey, run, 0) ||
                       !is_boundary(survey, targets, (uint64_t)run->at + run->bytes)
                   ? 0
                   : run->bytes;
    const size_t examined = min_size(run->count - 1, TELLING_COUNT);
    size_t failing = 0;
    for (size_t i = 0; i < examined && 4 * failing <= examined; i++) {
        const uint32_t face = run->count - 1 - (uint32_t)spread_index(i, examined, run->count - 1);
        failing += !names_vertices(survey, run, face) || !follows_its_like(survey, run, face);
    }
    /* A face may be degenerate, or unlike its neighbour by chance. */
    return 4 * failing <= examined ? run->bytes : -(double)run->bytes;
}

double runs_weigh(struct survey *survey)
{
    double weight = 0;
    for (size_t i = 0; i < survey->scenery.run_count; i++)
        weight += weigh_run(survey, NULL, &survey->scenery.runs[i]);
    return weight;
}

static bool prepare_typed(struct trial *trial)
{
    return trial->survey->scenery.descriptors.count != 0;
}

/* A quick look at the first few records, which rules out zeros and all large numbers. */
static const char *screen_count(struct survey *survey, enum field field)
{
    const struct records *descriptors = &survey->scenery.descriptors;
    uint32_t highest = 0;
    for (size_t i = 0; i < descriptors->count && (i < TELLING_COUNT || !highest); i++)
        highest = (uint32_t)max_size(highest, field_value(survey, field, descriptors->at[i]));
    return (uint64_t)highest * record_size(survey->layout, RECORD_DESCRIPTOR) / 8 >
                   survey->bytes.size
               ? "it is too large to be a count"
           : !highest && field == DESCRIPTOR_FACE_COUNT ? "it is always zero"
                                                        : NULL;
}

static const char *screen_typed(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    return field == DESCRIPTOR_FACES ? screen_pointer(survey, field, &survey->scenery.descriptors)
           : field == DESCRIPTOR_FACE_COUNT ? screen_count(survey, field)
                                            : NULL;
}

/* Runs may not overlap, so the true type and count explain the most bytes. */
static struct evidence judge_typed(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct evidence evidence = {.objection = runs_read(survey, &survey->scenery)};
    for (size_t i = 0; !evidence.objection && i < survey->scenery.run_count; i++) {
        const struct run *run = &survey->scenery.runs[i];
        const bool is_counted = run->bytes && !run->is_shared &&
                                (names_vertices(survey, run, run->count - 1) ||
                                 names_vertices(survey, run, run->count / 2));
        evidence.score += is_counted ? run->bytes : run->state == RUN_AUXILIARY;
        evidence.digest = digest_add(evidence.digest, (uint64_t)run->at << 32 | run->bytes);
    }
    return evidence;
}

const struct question typed_descriptors = {
    {DESCRIPTOR_FACES, DESCRIPTOR_FACE_COUNT, DESCRIPTOR_TYPE},
    prepare_typed,
    screen_typed,
    judge_typed,
    .is_exact = true};

struct counting {
    struct claims *targets;
    double before; /* the weight of the other types' runs, without this type */
};

static double weigh_all_types(struct survey *survey, struct claims *targets, uint64_t *digest)
{
    const struct records *descriptors = &survey->scenery.descriptors;
    const size_t count = min_size(descriptors->count, SAMPLE_RECORDS);
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < survey->format->kind_count; k++) {
            const struct run run =
                run_of_type(survey, descriptors->at[spread_index(i, count, descriptors->count)],
                            &survey->format->kinds[k]);
            /* A run may look wrong only because a type before it is not yet known. */
            if (run.bytes && claims_are_free(survey->claims, run.at, run.bytes))
                weight += fmax(0, weigh_run(survey, targets, &run));
            *digest = run.bytes ? digest_add(*digest, (uint64_t)run.at << 32 | run.bytes) : *digest;
        }
    }
    return weight;
}

static bool prepare_count(struct trial *trial)
{
    struct counting *counting = trial->notes = ARENA_NEW(trial->survey->arena, struct counting, 1);
    uint64_t unused = 0;
    counting->targets = targets_find(trial->survey);
    counting->before = weigh_all_types(trial->survey, counting->targets, &unused);
    return trial->survey->scenery.descriptors.count != 0;
}

static const char *screen_of_type(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    const struct records *descriptors = &survey->scenery.descriptors;
    const enum field count = trial->question->fields[0];
    const enum field pointer = trial->question->fields[1];
    const bool has_pointer = tried(trial, pointer)->width != 0;
    if (field == count)
        return screen_count(survey, field);
    bool is_used = false;
    for (size_t i = 0; i < descriptors->count; i++) {
        if (!field_value(survey, count, descriptors->at[i]))
            continue;
        is_used = true;
        if (!could_be_pointer(survey, field_value(survey, pointer, descriptors->at[i])))
            return "it does not point to unexplained data";
    }
    /* Here any pointer and size would do, but another scene may need the right one. */
    return is_used || tried(trial, count)->width ? NULL
           : has_pointer || (field != pointer && tried(trial, field)->value)
               ? "a type with no count has no pointer"
               : NULL;
}

/* What the type adds, by its own runs and by putting those after it in their right place. */
static struct evidence judge_count(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct counting *counting = trial->notes;
    const struct records *descriptors = &survey->scenery.descriptors;
    const size_t count = min_size(descriptors->count, SAMPLE_RECORDS);
    const struct face_kind *kind = survey->format->kinds;
    struct evidence evidence = {.digest = 1};
    double bytes = 0;
    while (COUNT_OF_TYPE + kind->type != (int)trial->question->fields[0])
        kind++;
    for (size_t i = 0; i < descriptors->count; i++)
        bytes += (double)field_value(survey, COUNT_OF_TYPE + kind->type, descriptors->at[i]) *
                 (kind->size ? kind->size : record_size(survey->layout, RECORD_AUXILIARY));
    const uint64_t trace = survey->trace;
    if (bytes > 0)
        evidence.score =
            weigh_all_types(survey, counting->targets, &evidence.digest) - counting->before;
    survey->trace = trace;
    evidence.score -= LEAST_EVIDENCE * bytes * share(count, descriptors->count);
    return evidence;
}

struct question count_of_type(const struct face_kind *kind)
{
    return (struct question){
        {COUNT_OF_TYPE + kind->type, FACES_OF_TYPE + kind->type,
         kind->size ? NO_FIELD : SIZE_OF + RECORD_AUXILIARY},
        prepare_count,
        screen_of_type,
        judge_count,
        .is_exact = true,
        .has_default = true,
    };
}
