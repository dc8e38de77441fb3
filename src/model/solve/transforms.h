/* Where a car's mesh keeps its matrix and translation, judged by the car that they make. */
#ifndef MODEL_SOLVE_TRANSFORMS_H
#define MODEL_SOLVE_TRANSFORMS_H

#include "model/solve/question.h"

extern const struct question mesh_transforms, matrix_order;

#endif
