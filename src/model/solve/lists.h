/* Where a group keeps its list of meshes, and a mesh its list of descriptors. */
#ifndef MODEL_SOLVE_LISTS_H
#define MODEL_SOLVE_LISTS_H

#include "model/solve/question.h"

extern const struct question mesh_lists, descriptor_lists;

#endif
