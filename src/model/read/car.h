/* What the cars of both platforms share: their checks, their wheels and
 * the names of their meshes. */
#ifndef MODEL_READ_CAR_H
#define MODEL_READ_CAR_H

#include "model/placement.h"
#include "model/read/reading.h"

struct car_mesh {
    const char *name;
    struct vec3 pivot; /* a wheel's hub, or else the car's origin */
};

/*
 * Reports shape and placement, and stands loose wheels on the reading's axles. Describes
 * each mesh, whose transform is then in the survey's `car_parts`; NULL if there is no model.
 */
const struct car_mesh *car_prepare(struct reading *reading);

/* Adds the object for a mesh. */
void car_begin_mesh(struct reading *reading, const struct car_mesh *mesh, uint32_t traits);

#endif
