/* A table of which only the start and the count are stated,
 * and whose records each hold an index. */
#ifndef LAYOUT_LOOKUP_H
#define LAYOUT_LOOKUP_H

#include "layout/solver.h"

struct lookup {
    uint32_t *values;
    uint32_t count;
};

/* Finds the stride, which `room` only caps, and the field whose values lie below `range`. */
bool lookup_solve(struct solver *solver, const char *name, uint32_t at, uint32_t count,
                  uint32_t room, uint32_t range, struct lookup *lookup, struct error *why);

#endif
