/* A track's objects. Each places one stretch of road and its groups of scenery. */
#ifndef MODEL_OBJECTS_H
#define MODEL_OBJECTS_H

#include "model/records.h"

/* The length of the name is unstated. This much of it is never taken for a field. */
enum {
    PC_OBJECT_NAME = 0xEC,
    PC_NAME_BYTES = 16,
    PC_OBJECT_BYTES = 0x128,
    VR2_OBJECT_BYTES = 0xF4
};

/* Whether a V-Rally 2 object keeps the identity that its platform states. */
bool object_is_sound(struct span bytes, enum game game, uint64_t at);

/* Not finite where the object contradicts itself, so that its faces are left out and reported. */
struct vec3 object_origin(const struct survey *survey, size_t object);

/* Fills `group_owners`. */
const char *group_owners_read(struct survey *survey);

/* For each object, the bounds of its road and scenery in its own coordinates. */
struct box *objects_measure(const struct survey *survey);

#endif
