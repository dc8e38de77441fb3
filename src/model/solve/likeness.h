/* How much a run of records looks like faces of one type. */
#ifndef MODEL_SOLVE_LIKENESS_H
#define MODEL_SOLVE_LIKENESS_H

#include "model/runs.h"

/*
 * A car's indices lie at a stated offset, as bytes or as shorts; a track's are not yet known.
 * Returns the corners that differ from those of the face before, as bits; 0 for no proper face.
 */
unsigned new_corners(const struct survey *survey, const struct run *run, uint32_t face);

/* The run's bytes if it looks like faces of its type, and more if other data starts at its end. */
double weigh_run(struct survey *survey, struct claims *targets, const struct run *run);

/* The bytes of runs that look like faces of their type. */
double runs_weigh(struct survey *survey);

#endif
