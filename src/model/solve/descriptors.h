/* What a descriptor says of its faces: one type and count, or a count for each type. */
#ifndef MODEL_SOLVE_DESCRIPTORS_H
#define MODEL_SOLVE_DESCRIPTORS_H

#include "model/solve/question.h"

extern const struct question typed_descriptors;

struct question count_of_type(const struct face_kind *kind);

/* The bytes of runs that look like faces of their type, less those of runs that do not. */
double runs_weigh(struct survey *survey);

#endif
