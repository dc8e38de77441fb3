/* A transform in the three steps that a scene graph keeps: scale, then turn, then shift. */
#ifndef ASSET_POSE_H
#define ASSET_POSE_H

#include "asset/geometry.h"

struct pose {
    struct vec3 scale; /* a mirror has a negative x */
    float turn[4];     /* a unit quaternion: x, y, z, w */
    struct vec3 shift;
};

static inline struct pose pose_of_shift(struct vec3 shift)
{
    return (struct pose){{1, 1, 1}, {0, 0, 0, 1}, shift};
}

/* What `transform` does, seen in the rotated `axes`. False, with only the shift, if it shears or
 * flattens. */
bool pose_of_transform(const struct transform *transform, const struct transform *axes,
                       struct pose *pose);

#endif
