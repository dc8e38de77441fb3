#include "asset/pose.h"

#include <stddef.h>

/* A few steps of a stored matrix, which counts in 4096ths. */
#define ROUNDING 1e-3

/* `m` holds the columns of a rotation. Each row of `products` is the quaternion times one of its
 * own components, and the one with the largest has the least error. */
static void set_turn(struct pose *pose, const struct vec3 m[3])
{
    const float products[4][4] = {
        {1 + m[0].x - m[1].y - m[2].z, m[0].y + m[1].x, m[0].z + m[2].x, m[1].z - m[2].y},
        {m[0].y + m[1].x, 1 - m[0].x + m[1].y - m[2].z, m[1].z + m[2].y, m[2].x - m[0].z},
        {m[0].z + m[2].x, m[1].z + m[2].y, 1 - m[0].x - m[1].y + m[2].z, m[0].y - m[1].x},
        {m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x, 1 + m[0].x + m[1].y + m[2].z},
    };
    size_t best = 0;
    for (size_t i = 1; i < 4; i++)
        best = products[i][i] > products[best][best] ? i : best;
    const float *q = products[best];
    const float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (size_t i = 0; i < 4; i++)
        pose->turn[i] = q[i] / length;
}

bool pose_of_transform(const struct transform *transform, const struct transform *axes,
                       struct pose *pose)
{
    struct transform matrix = *transform;
    struct vec3 columns[3];
    float scales[3];
    matrix.shift = (struct vec3){0};
    *pose = pose_of_shift(transform_point(axes, transform->shift));
    for (size_t i = 0; i < 3; i++) {
        const struct vec3 column = transform_point(axes, transform_point(&matrix, axes->rows[i]));
        const double length = vec3_length(column);
        const float sign = i == 0 && transform_mirrors(transform) ? -1.0F : 1.0F;
        if (!(length > ROUNDING))
            return false;
        columns[i] = vec3_scale(column, sign / (float)length);
        scales[i] = sign * (fabs(length - 1) < ROUNDING / 2 ? 1 : (float)length);
    }
    for (size_t i = 0; i < 3; i++)
        if (fabs(vec3_dot(columns[i], columns[(i + 1) % 3])) > ROUNDING)
            return false;
    pose->scale = (struct vec3){scales[0], scales[1], scales[2]};
    set_turn(pose, columns);
    return true;
}
