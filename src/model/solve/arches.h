/* Finds where a car's loose wheels belong, from the arches in its body. */
#ifndef MODEL_SOLVE_ARCHES_H
#define MODEL_SOLVE_ARCHES_H

#include "model/read/reading.h"

/* False unless the car has four loose wheels, and a clear arch in each half. */
bool arches_find(const struct survey *survey, struct axles *axles);

#endif
