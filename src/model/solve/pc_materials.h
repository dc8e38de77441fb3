/* A PC track's two tables from road cell to material, and what its descriptors name. */
#ifndef MODEL_SOLVE_PC_MATERIALS_H
#define MODEL_SOLVE_PC_MATERIALS_H

#include "model/solve/question.h"

extern const struct question material_size, road_map_size, road_map_materials, descriptor_textures;

#endif
