/* Which pointer leads to the vertices, judged by the shapes that the faces then make. */
#ifndef MODEL_SOLVE_VERTICES_H
#define MODEL_SOLVE_VERTICES_H

#include "model/solve/question.h"

extern const struct question vertex_pools;

#endif
