/* Tries every candidate of a question on every scene of a sample, and sums the evidence. */
#ifndef MODEL_SOLVE_HEARING_H
#define MODEL_SOLVE_HEARING_H

#include "model/solve/bench.h"

/* The layout's answers to the question are then open. False if the steps ran out. */
bool hearing_hold(struct bench *bench, const struct question *question, struct hearing *hearing);

/* After its last hearing. */
void bench_free(struct bench *bench);

#endif
