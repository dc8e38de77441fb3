/* The point that a wheel turns about. */
#ifndef MODEL_READ_HUB_H
#define MODEL_READ_HUB_H

#include "model/placement.h"

/* In the car's coordinates. */
struct vec3 hub_of(const struct part_of_car *wheel);

#endif
