#include "model/solve/hearing.h"

#include "base/limits.h"
#include "model/solve/candidates.h"
#include "model/survey.h"

/* What a trial costs before its judge has looked at anything. */
enum { STEPS_A_TRIAL = 16 };

struct session {
    struct bench *bench;
    struct hearing *hearing;
    size_t scene;
    size_t most_scenes; /* that have accepted one candidate, this one included */
    struct trial trial;
};

static bool has_steps_left(const struct bench *bench, const struct hearing *hearing)
{
    return hearing->steps <= LIMIT_SOLVER_STEPS && bench->spent <= LIMIT_FACE_TYPE_STEPS;
}

static void expand(struct session *session, struct tally *tally)
{
    struct bench *bench = session->bench;
    const enum field field = session->hearing->fields[tally->depth];
    const struct answer *pin = &bench->pins->of[field];
    struct candidates found =
        candidates_of(&bench->of_question, bench->format, &bench->layout, field);
    /* An owner may know of a place that the search would not try. */
    bool is_listed = pin->standing != PINNED;
    for (size_t i = 0; i < found.count; i++)
        is_listed |= places_equal(&found.places[i], &pin->place);
    if (!is_listed && place_is_vacant(bench->format, &bench->layout, field, &pin->place))
        *ARENA_PUSH(&bench->of_question, found.places, found.count) = pin->place;
    tally->children = ARENA_NEW(&bench->of_question, struct tally, found.count);
    tally->child_count = found.count;
    tally->is_expanded = true;
    session->hearing->steps += found.count * STEPS_A_TRIAL;
    for (size_t i = 0; i < found.count; i++)
        tally->children[i] = (struct tally){
            .place = found.places[i],
            .parent = tally,
            .depth = tally->depth + 1,
            .keeps_pins = tally->keeps_pins &&
                          (pin->standing != PINNED || places_equal(&found.places[i], &pin->place)),
        };
}

/* Screens the field that was just set and, if it is the last, judges. Takes back all claims. */
static bool examine(struct session *session, struct tally *tally)
{
    struct hearing *hearing = session->hearing;
    const struct question *question = hearing->question;
    const bool is_last = tally->depth == hearing->field_count;
    struct survey survey = *session->trial.survey;
    struct trial trial = session->trial;
    const size_t mark = survey.claims->length;
    struct evidence evidence = {0};
    survey.arena = &session->bench->of_trial;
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
    hearing->steps += survey.claims->steps;
    if (evidence.objection) {
        tally->objection = tally->objection ? tally->objection : evidence.objection;
        return false;
    }
    tally->scenes++;
    if (is_last)
        session->most_scenes = max_size(session->most_scenes, tally->scenes);
    tally->score += evidence.score;
    tally->trace += digest_add(session->scene, survey.trace);
    tally->digest += digest_add(session->scene, evidence.digest ? evidence.digest : survey.trace);
    return !is_last;
}

/* Every scene so far has objected to it, although another candidate has satisfied several. */
static bool is_hopeless(const struct hearing *hearing, const struct tally *tally)
{
    return !tally->scenes && tally->objection && hearing->most_scenes >= 2 &&
           !hearing->question->is_rare;
}

static void explore(struct session *session, struct tally *tally)
{
    struct answer *answer = &session->bench->layout.of[session->hearing->fields[tally->depth]];
    if (!tally->is_expanded)
        expand(session, tally);
    for (size_t i = 0; i < tally->child_count && has_steps_left(session->bench, session->hearing);
         i++) {
        if (is_hopeless(session->hearing, &tally->children[i]))
            continue;
        answer->place = tally->children[i].place;
        answer->standing = SOLVED;
        if (examine(session, &tally->children[i]))
            explore(session, &tally->children[i]);
    }
    *answer = (struct answer){.standing = OPEN};
}

static bool hear_scene(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct session *session = context;
    struct bench *bench = session->bench;
    const struct question *question = session->hearing->question;
    const struct sample *sample = &bench->samples[session->scene];
    const bool is_brief = question->needs_only_materials && bench->format->game != VR2_PC;
    arena_join_run(&bench->of_trial, arena);
    session->trial = (struct trial){
        .survey = (is_brief ? survey_materials : survey_scene)(arena, bench->format, &bench->layout,
                                                               sample->bytes),
        .bank = &sample->bank,
        .question = question,
    };
    if (!question->prepare(&session->trial))
        return true;
    session->hearing->scenes++;
    session->hearing->cases += session->trial.cases;
    explore(session, &session->hearing->root);
    session->hearing->most_scenes = session->most_scenes;
    return true;
}

static void open_fields(struct bench *bench, const struct hearing *hearing)
{
    for (size_t i = 0; i < hearing->field_count; i++)
        bench->layout.of[hearing->fields[i]] = (struct answer){.standing = OPEN};
}

bool hearing_hold(struct bench *bench, const struct question *question, struct hearing *hearing)
{
    *hearing = (struct hearing){.question = question, .root.keeps_pins = true};
    for (size_t i = 0; i < MOST_FIELDS && question->fields[i]; i++)
        if (format_leaves_open(bench->format, question->fields[i]))
            hearing->fields[hearing->field_count++] = question->fields[i];
    arena_reset(&bench->of_question);
    struct session session = {.bench = bench, .hearing = hearing};
    for (; session.scene < bench->sample_count && has_steps_left(bench, hearing); session.scene++) {
        struct error error;
        open_fields(bench, hearing);
        arena_reset(&bench->of_scene);
        /* A scene that is past a limit gives no evidence, and costs the others nothing. */
        if (!arena_run(&bench->of_scene, hear_scene, &session, &error) &&
            error_is_transient(&error))
            arena_abandon(&bench->of_question, &error);
    }
    open_fields(bench, hearing);
    const bool is_complete = has_steps_left(bench, hearing);
    bench->spent += hearing->steps;
    return is_complete;
}
