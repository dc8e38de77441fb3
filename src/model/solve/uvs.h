/* Where PlayStation faces and roads keep their UVs and material, judged by the material's
 * rectangle. */
#ifndef MODEL_SOLVE_UVS_H
#define MODEL_SOLVE_UVS_H

#include "model/solve/question.h"

extern const struct question triangle_uvs, quad_uvs, billboard_uvs, road_uvs;

#endif
