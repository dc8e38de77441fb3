/* Settles how a descriptor gives its faces: by one type, or by a count for each type. */
#ifndef MODEL_SOLVE_FACE_TYPES_H
#define MODEL_SOLVE_FACE_TYPES_H

#include "model/solve/asking.h"

/* The fields of the kind that loses become absent. */
void ask_descriptors(struct solving *solving);

#endif
