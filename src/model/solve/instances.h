/* The other fields of NFS5's props and sprites. */
#ifndef MODEL_SOLVE_INSTANCES_H
#define MODEL_SOLVE_INSTANCES_H

#include "model/solve/question.h"

extern const struct question prop_meshes, prop_matrices, sprite_billboards, billboard_sizes,
    sprite_angles;

#endif
