/* Tries the candidates of a question on one scene. Two witnesses can be heard at once. */
#ifndef MODEL_SOLVE_WITNESS_H
#define MODEL_SOLVE_WITNESS_H

#include "model/solve/bench.h"

struct witness {
    /* Neither changes while it is heard. */
    const struct bench *bench;
    const struct hearing *hearing;
    struct desk *desk;
    size_t scene;

    /* The rest is the result, and is zero beforehand. */
    bool has_spoken;
    double cases;
    uint64_t steps;
    /* Where the hearing already has a level of candidates, this leaves out the hopeless ones. */
    struct tally root;
    struct error failure;
};

/* Takes a struct witness. */
void witness_hear(void *context);

#endif
