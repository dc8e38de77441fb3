/* Where NFS5's props and sprites stand, judged by the stretch of track that owns them. */
#ifndef MODEL_SOLVE_POSITIONS_H
#define MODEL_SOLVE_POSITIONS_H

#include "model/solve/question.h"

extern const struct question prop_positions, sprite_positions, sprite_placements;

#endif
