/* What a descriptor says of its faces: one type and count, or a count for each type. */
#ifndef MODEL_SOLVE_DESCRIPTORS_H
#define MODEL_SOLVE_DESCRIPTORS_H

#include "model/solve/question.h"

extern const struct question typed_descriptors, auxiliary_count;

/* A question with no fields for a type with no stated size. */
struct question count_of_type(const struct face_kind *kind);

/* The same for a type that always lies behind type 8, whose records have no stated size. */
struct question count_behind_auxiliary(const struct face_kind *kind);

/* The bytes of runs that look like faces of their type. */
double runs_weigh(struct survey *survey);

#endif
