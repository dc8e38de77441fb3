/* Where a face keeps its vertex indices, judged by the surface that they make. */
#ifndef MODEL_SOLVE_INDICES_H
#define MODEL_SOLVE_INDICES_H

#include "model/solve/question.h"

extern const struct question quad_indices, triangle_indices, tail_indices;

#endif
