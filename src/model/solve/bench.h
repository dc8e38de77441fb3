/* The state of the solver while it hears a question. */
#ifndef MODEL_SOLVE_BENCH_H
#define MODEL_SOLVE_BENCH_H

#include "base/limits.h"
#include "model/solve/question.h"
#include "thread/partner.h"

/* Candidates form a tree, with a level for each field that the format leaves open. */
struct tally {
    struct place place;
    bool keeps_pins; /* it and its parents agree with the layout file */
    uint32_t depth;
    uint32_t number; /* among all its parent's candidates */
    uint32_t child_count;
    uint32_t scenes; /* that judged it and did not object */
    const struct tally *parent;
    struct tally *children; /* NULL until a scene gets that far */
    const char *objection;  /* the first */
    double score;
    uint64_t digest, trace;
};

struct hearing {
    const struct question *question;
    enum field fields[MOST_FIELDS];
    size_t field_count;
    struct tally root;
    size_t scenes;      /* that had something to say */
    size_t most_scenes; /* that accepted one candidate */
    double cases;
    uint64_t steps;
};

/* Where one thread hears a scene. */
struct desk {
    struct arena of_question, of_scene, of_trial;
    struct layout layout; /* with the candidate that is being tried */
};

enum { DESKS = 2 };

/* What is solved on. */
struct bench {
    const struct model_format *format;
    const struct sample *samples;
    size_t sample_count;
    const struct layout *pins;
    struct layout layout;
    uint64_t spent;       /* steps, by earlier hearings of the same entry in the plan */
    struct arena scratch; /* for one verdict or one weighing, within the solver's own run */
    struct desk desks[DESKS];
    struct partner partner;
};

static inline bool has_steps_left(const struct bench *bench, uint64_t steps)
{
    return steps <= LIMIT_SOLVER_STEPS && bench->spent <= LIMIT_FACE_TYPE_STEPS;
}

/* Every scene so far has objected to it, although another candidate has satisfied several. */
static inline bool is_hopeless(const struct hearing *hearing, const struct tally *tally)
{
    return !tally->scenes && tally->objection && hearing->most_scenes >= 2 &&
           !hearing->question->is_rare;
}

#endif
