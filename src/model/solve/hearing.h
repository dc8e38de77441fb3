/* Tries every candidate of a question on every scene of a sample, and sums the evidence. */
#ifndef MODEL_SOLVE_HEARING_H
#define MODEL_SOLVE_HEARING_H

#include "model/solve/question.h"

/* Candidates form a tree, with a level for each field that the format leaves open. */
struct tally {
    struct place place;
    const struct tally *parent;
    struct tally *children;
    size_t child_count, depth;
    bool is_expanded;
    bool keeps_pins;       /* it and its parents agree with the layout file */
    size_t scenes;         /* that judged it and did not object */
    const char *objection; /* the first */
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

/* What is solved on. The three arenas belong to the solver, and its caller frees them. */
struct bench {
    const struct model_format *format;
    const struct sample *samples;
    size_t sample_count;
    const struct layout *pins;
    struct layout layout;
    uint64_t spent; /* steps, by earlier hearings of the same entry in the plan */
    struct arena of_question, of_scene, of_trial;
};

/* The layout's answers to the question are then open. False if the steps ran out. */
bool hearing_hold(struct bench *bench, const struct question *question, struct hearing *hearing);

#endif
