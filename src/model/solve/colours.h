/* The size of an NFS5 road colour, which only the room for the array tells. */
#ifndef MODEL_SOLVE_COLOURS_H
#define MODEL_SOLVE_COLOURS_H

#include "model/solve/question.h"

extern const struct question road_colours;

#endif
