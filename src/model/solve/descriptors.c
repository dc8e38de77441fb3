/* Descriptors that each have one type of face, a count and a pointer. */
#include "model/solve/questions.h"

#include "model/solve/likeness.h"
#include "model/solve/pointers.h"

static bool prepare_typed(struct trial *trial)
{
    struct records *descriptors = &trial->survey->scenery.descriptors;
    descriptors->count = min_size(descriptors->count, 4 * (size_t)SAMPLE_RECORDS);
    return descriptors->count != 0;
}

static const char *screen_typed(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    return field == DESCRIPTOR_FACES ? screen_pointer(survey, field, &survey->scenery.descriptors)
           : field == DESCRIPTOR_FACE_COUNT ? screen_count(survey, field, false)
                                            : NULL;
}

/* Runs may not overlap, so the true type and count explain the most bytes. */
static struct evidence judge_typed(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct evidence evidence = {.objection = runs_read(survey, &survey->scenery)};
    for (size_t i = 0; !evidence.objection && i < survey->scenery.run_count; i++) {
        const struct run *run = &survey->scenery.runs[i];
        const bool is_counted =
            run->bytes && !run->is_shared &&
            (new_corners(survey, run, run->count - 1) || new_corners(survey, run, run->count / 2));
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
