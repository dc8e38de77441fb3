#include "model/read/hub.h"

/* Of half the wheel's size: points further out than this are on its rim. */
#define RIM 0.8F

/* The middle of the box is off the axle where a wheel has an odd number of sides, so this fits a
 * circle to the rim by least squares. */
struct vec3 hub_of(const struct part_of_car *wheel)
{
    const struct vec3 middle = vec3_middle(wheel->bounds.low, wheel->bounds.high);
    const struct vec3 size = box_size(wheel->bounds);
    const float radius = greater(size.y, size.z) / 2;
    /* The normal equations of y * y + z * z = 2 * hub.y * y + 2 * hub.z * z + c. */
    struct vec3 rows[3] = {0};
    struct vec3 sums = {0};
    for (size_t i = 0; i < wheel->point_count; i++) {
        const struct vec3 p = vec3_scale(
            vec3_sub(transform_point(&wheel->transform, wheel->points[i]), middle), 1 / radius);
        const struct vec3 terms = {1, p.y, p.z};
        const float square = p.y * p.y + p.z * p.z;
        if (square < RIM * RIM)
            continue;
        rows[0] = vec3_add(rows[0], terms);
        rows[1] = vec3_add(rows[1], vec3_scale(terms, p.y));
        rows[2] = vec3_add(rows[2], vec3_scale(terms, p.z));
        sums = vec3_add(sums, vec3_scale(terms, square));
    }
    const struct vec3 zero = {0};
    const double divisor = 2 * vec3_dot(face_normal(zero, rows[0], rows[1]), rows[2]);
    const struct vec3 offset = {
        0, (float)(vec3_dot(face_normal(zero, rows[2], rows[0]), sums) / divisor),
        (float)(vec3_dot(face_normal(zero, rows[0], rows[1]), sums) / divisor)};
    return vec3_length(offset) < 1 - RIM ? vec3_add(middle, vec3_scale(offset, radius)) : middle;
}
