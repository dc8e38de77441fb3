/* Vectors, boxes and affine transforms. */
#ifndef ASSET_GEOMETRY_H
#define ASSET_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

struct vec3 {
    float x, y, z;
};

struct box {
    struct vec3 low, high;
};

struct transform {
    struct vec3 rows[3], shift;
};

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b)
{
    return (struct vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vec3 vec3_sub(struct vec3 a, struct vec3 b)
{
    return (struct vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vec3 vec3_scale(struct vec3 a, float factor)
{
    return (struct vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline struct vec3 vec3_middle(struct vec3 a, struct vec3 b)
{
    return vec3_scale(vec3_add(a, b), 0.5F);
}

static inline double vec3_dot(struct vec3 a, struct vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline double vec3_length(struct vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline float vec3_largest(struct vec3 a)
{
    return greater(fabsf(a.x), greater(fabsf(a.y), fabsf(a.z)));
}

/* Twice the area long, and towards a viewer who sees a, b, c counter-clockwise. */
static inline struct vec3 face_normal(struct vec3 a, struct vec3 b, struct vec3 c)
{
    const struct vec3 p = vec3_sub(b, a);
    const struct vec3 q = vec3_sub(c, a);
    return (struct vec3){p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

/* False for NaN too. The bound keeps every product of coordinates finite. */
static inline bool is_sane(float value)
{
    return fabsf(value) <= 1e9F;
}

static inline bool vec3_is_sane(struct vec3 a)
{
    return is_sane(a.x) && is_sane(a.y) && is_sane(a.z);
}

static inline struct box box_empty(void)
{
    return (struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline struct box box_join(struct box a, struct box b)
{
    return (struct box){
        {lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y), lesser(a.low.z, b.low.z)},
        {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y), greater(a.high.z, b.high.z)}};
}

static inline void box_include(struct box *box, struct vec3 point)
{
    *box = box_join(*box, (struct box){point, point});
}

static inline bool box_is_empty(struct box box)
{
    return box.low.x > box.high.x;
}

static inline struct vec3 box_size(struct box box)
{
    return vec3_sub(box.high, box.low);
}

/* Whether the point is in the box, once that has grown on every side by `slack` of its longest
 * edge. */
static inline bool box_is_near(struct box box, struct vec3 point, float slack)
{
    const float reach = box_is_empty(box) ? 0 : slack * vec3_largest(box_size(box));
    return point.x >= box.low.x - reach && point.x <= box.high.x + reach &&
           point.y >= box.low.y - reach && point.y <= box.high.y + reach &&
           point.z >= box.low.z - reach && point.z <= box.high.z + reach;
}

static inline struct transform transform_of_shift(struct vec3 shift)
{
    return (struct transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, shift};
}

static inline struct vec3 transform_point(const struct transform *transform, struct vec3 point)
{
    return (struct vec3){(float)(vec3_dot(transform->rows[0], point) + transform->shift.x),
                         (float)(vec3_dot(transform->rows[1], point) + transform->shift.y),
                         (float)(vec3_dot(transform->rows[2], point) + transform->shift.z)};
}

static inline bool transform_mirrors(const struct transform *transform)
{
    const struct vec3 *rows = transform->rows;
    return vec3_dot(face_normal((struct vec3){0}, rows[0], rows[1]), rows[2]) < 0;
}

#endif
