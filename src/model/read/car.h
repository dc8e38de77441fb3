/* What the cars of both platforms share: their checks, their wheels and
 * the names of their meshes. */
#ifndef MODEL_READ_CAR_H
#define MODEL_READ_CAR_H

#include "model/placement.h"
#include "model/read/reading.h"

/*
 * Reports shape and placement, and stands loose wheels on the reading's axles. Returns a name for
 * each mesh, whose transform is then in the survey's `car_parts`; or NULL if there is no model.
 */
const char *const *car_prepare(struct reading *reading);

#endif
