/* Puts a question, and keeps its ranking for the solution. */
#ifndef MODEL_SOLVE_ASKING_H
#define MODEL_SOLVE_ASKING_H

#include "model/solve/verdict.h"

struct solving {
    struct bench bench;
    struct arena *arena;
    const struct ranking **rankings; /* for each field */
};

/* Returns the best score, or 0 if the question stays open. */
double ask(struct solving *solving, const struct question *question);

#endif
