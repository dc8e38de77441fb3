#include "model/solve/witness.h"

#include "model/solve/candidates.h"
#include "model/survey.h"

/* What a trial costs before its judge has looked at anything. */
enum { STEPS_A_TRIAL = 16 };

static struct tally child_of(const struct witness *witness, const struct tally *parent,
                             size_t number, const struct place *place)
{
    const struct answer *pin = &witness->bench->pins->of[witness->hearing->fields[parent->depth]];
    return (struct tally){
        .place = *place,
        .parent = parent,
        .number = (uint32_t)number,
        .depth = parent->depth + 1,
        .keeps_pins =
            parent->keeps_pins && (pin->standing != PINNED || places_equal(place, &pin->place)),
    };
}

static void list_all(struct witness *witness, struct tally *tally)
{
    const struct model_format *format = witness->bench->format;
    struct desk *desk = witness->desk;
    const enum field field = witness->hearing->fields[tally->depth];
    const struct answer *pin = &witness->bench->pins->of[field];
    struct candidates found = candidates_of(&desk->of_trial, format, &desk->layout, field);
    /* An owner may know of a place that the search would not try. */
    bool is_listed = pin->standing != PINNED;
    for (size_t i = 0; !is_listed && i < found.count; i++)
        is_listed = places_equal(&found.places[i], &pin->place);
    if (!is_listed && place_is_vacant(format, &desk->layout, field, &pin->place))
        *ARENA_PUSH(&desk->of_trial, found.places, found.count) = pin->place;
    tally->children = ARENA_NEW(&desk->of_question, struct tally, found.count);
    tally->child_count = (uint32_t)found.count;
    for (size_t i = 0; i < found.count; i++)
        tally->children[i] = child_of(witness, tally, i, &found.places[i]);
    witness->steps += found.count * STEPS_A_TRIAL;
    arena_reset(&desk->of_trial);
}

static void list_hopeful(const struct witness *witness, struct tally *tally,
                         const struct tally *earlier)
{
    size_t count = 0;
    for (size_t i = 0; i < earlier->child_count; i++)
        count += !is_hopeless(witness->hearing, &earlier->children[i]);
    tally->children = ARENA_NEW(&witness->desk->of_question, struct tally, count);
    for (size_t i = 0; i < earlier->child_count; i++)
        if (!is_hopeless(witness->hearing, &earlier->children[i]))
            tally->children[tally->child_count++] =
                child_of(witness, tally, i, &earlier->children[i].place);
}

/* Screens the field that was just set and, if it is the last, judges. Takes back all claims.
 * Returns whether later fields are to be tried. */
static bool examine(struct witness *witness, struct trial trial, struct tally *tally)
{
    const struct hearing *hearing = witness->hearing;
    const struct question *question = hearing->question;
    const bool is_last = tally->depth == hearing->field_count;
    struct survey survey = *trial.survey;
    const size_t mark = survey.claims->length;
    struct evidence evidence = {0};
    survey.arena = &witness->desk->of_trial;
    survey.claims->steps = STEPS_A_TRIAL;
    trial.survey = &survey;
    if (question->screen)
        evidence.objection = question->screen(&trial, hearing->fields[tally->depth - 1]);
    claims_undo(survey.claims, mark);
    survey.trace = 0;
    if (is_last && !evidence.objection)
        evidence = question->judge(&trial);
    claims_undo(survey.claims, mark);
    arena_reset(survey.arena);
    witness->steps += survey.claims->steps;
    tally->objection = evidence.objection;
    if (evidence.objection)
        return false;
    tally->scenes = 1;
    tally->score = evidence.score;
    tally->trace = digest_add(witness->scene, survey.trace);
    tally->digest = digest_add(witness->scene, evidence.digest ? evidence.digest : survey.trace);
    return !is_last;
}

/* `earlier` is the hearing's own tally of the same candidate, or NULL. */
static void explore(struct witness *witness, const struct trial *trial, struct tally *tally,
                    const struct tally *earlier)
{
    const struct hearing *hearing = witness->hearing;
    struct answer *answer = &witness->desk->layout.of[hearing->fields[tally->depth]];
    const bool is_listed = earlier && earlier->children;
    if (is_listed)
        list_hopeful(witness, tally, earlier);
    else
        list_all(witness, tally);
    for (struct tally *child = tally->children;
         child < tally->children + tally->child_count &&
         has_steps_left(witness->bench, hearing->steps + witness->steps);
         child++) {
        answer->place = child->place;
        answer->standing = SOLVED;
        if (examine(witness, *trial, child))
            explore(witness, trial, child, is_listed ? &earlier->children[child->number] : NULL);
    }
    *answer = (struct answer){.standing = OPEN};
}

static bool hear_scene(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct witness *witness = context;
    const struct bench *bench = witness->bench;
    const struct question *question = witness->hearing->question;
    const struct sample *sample = &bench->samples[witness->scene];
    const bool is_brief = question->needs_only_materials && bench->format->game != VR2_PC;
    arena_join_run(&witness->desk->of_trial, arena);
    struct trial trial = {
        .survey = (is_brief ? survey_materials : survey_scene)(
            arena, bench->format, &witness->desk->layout, sample->bytes),
        .bank = &sample->bank,
        .question = question,
    };
    if (!question->prepare(&trial))
        return true;
    witness->has_spoken = true;
    witness->cases = trial.cases;
    explore(witness, &trial, &witness->root, &witness->hearing->root);
    return true;
}

/* A scene that is past a limit gives no more evidence, and costs the others nothing. */
static bool hear_within_limits(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    const struct witness *witness = context;
    return arena_run(&witness->desk->of_scene, hear_scene, context, error) ||
           !error_is_transient(error);
}

void witness_hear(void *context)
{
    struct witness *witness = context;
    struct desk *desk = witness->desk;
    struct error error;
    if (witness->scene >= witness->bench->sample_count)
        return;
    witness->root.keeps_pins = true;
    desk->layout = witness->bench->layout;
    arena_reset(&desk->of_scene);
    if (!arena_run(&desk->of_question, hear_within_limits, witness, &error))
        witness->failure = error;
}
