/* Which object owns each road and each group of meshes. */
#ifndef MODEL_SOLVE_OWNERS_H
#define MODEL_SOLVE_OWNERS_H

#include "model/solve/question.h"

extern const struct question road_owners, group_owners;

#endif
