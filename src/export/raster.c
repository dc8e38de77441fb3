#include "export/raster.h"

#include "base/limits.h"

/* These do the same arithmetic on every processor, with vector instructions or without. */
enum { LANES = 4 };
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

static floats spread(float value)
{
    return (floats){value, value, value, value};
}

static floats choose(ints mask, floats if_set, floats if_clear)
{
    return (floats)((mask & (ints)if_set) | (~mask & (ints)if_clear));
}

/* NaN becomes `low`. */
static floats clamp(floats values, float low, float high)
{
    const floats raised = choose(values > low, values, spread(low));
    return choose(raised < high, raised, spread(high));
}

static floats centres_from(int first)
{
    return __builtin_convertvector((ints){0, 1, 2, 3} + first, floats) + 0.5F;
}

/* `first` and `second` are the edges from the first vertex, over twice the triangle's area. */
static struct plane plane_of(struct vec3 first, struct vec3 second, float a, float b, float c)
{
    return (struct plane){a, (b - a) * second.y - (c - a) * first.y,
                          (c - a) * first.x - (b - a) * second.x};
}

/* False if no pixel has its centre within the bounds, as with most triangles of a track. */
static bool find_rows(const struct vec3 p[3], struct spans *spans)
{
    const floats bounds = {lesser(p[0].y, lesser(p[1].y, p[2].y)) + 0.499F,
                           greater(p[0].y, greater(p[1].y, p[2].y)) + 0.501F,
                           lesser(p[0].x, lesser(p[1].x, p[2].x)) + 0.499F,
                           greater(p[0].x, greater(p[1].x, p[2].x)) + 0.501F};
    const ints pixels = __builtin_convertvector(clamp(bounds, 0, PREVIEW_WIDTH), ints);
    spans->top = pixels[0];
    spans->count = (pixels[1] < PREVIEW_HEIGHT ? pixels[1] : PREVIEW_HEIGHT) - pixels[0];
    return (spans->count > 0) & (pixels[2] < pixels[3]);
}

static float slope(struct vec3 from, struct vec3 to)
{
    return (to.x - from.x) / greater(to.y - from.y, 1e-6F);
}

/* Counted from the top, without a branch. */
static struct vec3 vertex_of_rank(const struct vec3 p[3], int rank)
{
    const size_t is_not_first = (p[1].y < p[0].y) + (p[2].y < p[0].y) != rank;
    const size_t is_not_second = (p[0].y <= p[1].y) + (p[2].y < p[1].y) != rank;
    return p[is_not_first * (1 + is_not_second)];
}

/* Of the pixels whose centres lie in the triangle. Returns their number plus that of the rows. */
static size_t find_spans(const struct vec3 p[3], struct spans *spans)
{
    const struct vec3 top = vertex_of_rank(p, 0);
    const struct vec3 middle = vertex_of_rank(p, 1);
    const struct vec3 bottom = vertex_of_rank(p, 2);
    const float slopes[] = {slope(top, bottom), slope(top, middle), slope(middle, bottom)};
    ints work = {0};
    for (int i = 0; i < spans->count; i += LANES) {
        const floats y = clamp(centres_from(spans->top + i), top.y, bottom.y);
        const floats long_side = top.x + slopes[0] * (y - top.y);
        const floats short_side =
            middle.x + choose(y < middle.y, spread(slopes[1]), spread(slopes[2])) * (y - middle.y);
        const ints is_long_left = long_side < short_side;
        const ints lefts = __builtin_convertvector(
            clamp(choose(is_long_left, long_side, short_side) + 0.499F, 0, PREVIEW_WIDTH), ints);
        const ints rights = __builtin_convertvector(
            clamp(choose(is_long_left, short_side, long_side) + 0.501F, 0, PREVIEW_WIDTH), ints);
        memcpy(&spans->lefts[i], &lefts, sizeof lefts);
        memcpy(&spans->rights[i], &rights, sizeof rights);
        work += (1 + rights - lefts) & ((ints){0, 1, 2, 3} + i < spans->count);
    }
    return (uint32_t)(work[0] + work[1] + work[2] + work[3]);
}

/* Returns the pixels that it visited, and one more for each row. */
static size_t draw_triangle(struct canvas *canvas, const struct scene *scene,
                            const struct triangle *triangle, const struct vec3 *points,
                            const struct sheet *sheets)
{
    const struct corner *c[3];
    struct vec3 p[3];
    struct spans spans;
    for (size_t i = 0; i < 3; i++) {
        c[i] = &scene->corners[triangle->corners[i]];
        p[i] = points[c[i]->position];
    }
    if (!find_rows(p, &spans))
        return 0;
    const struct vec3 normal = face_normal(p[0], p[1], p[2]);
    if (!(fabsf(normal.z) > 1e-6F))
        return 0;
    const struct vec3 first = vec3_scale(vec3_sub(p[1], p[0]), 1 / normal.z);
    const struct vec3 second = vec3_scale(vec3_sub(p[2], p[0]), 1 / normal.z);
    const double facing =
        fabs(vec3_dot(normal, (struct vec3){-0.27F, -0.53F, 0.8F})) / vec3_length(normal);
    const struct material *material = &scene->materials[triangle->material];
    const struct shading shading = {
        .origin = p[0],
        .depth = plane_of(first, second, p[0].z, p[1].z, p[2].z),
        .u = plane_of(first, second, c[0]->u, c[1]->u, c[2]->u),
        .v = plane_of(first, second, c[0]->v, c[1]->v, c[2]->v),
        .sheet = material->texture == NO_INDEX ? NULL : &sheets[material->texture],
        .colour =
            colour_pack(material->colour[0], material->colour[1], material->colour[2], OPAQUE),
        .light = (uint32_t)(150 + 106 * (facing < 1 ? facing : 1)),
    };
    const size_t work = find_spans(p, &spans);
    spans_draw(canvas, &shading, &spans);
    return work;
}

bool raster_draw(struct canvas *canvas, const struct scene *scene, const struct vec3 *points,
                 const struct sheet *sheets)
{
    for (size_t i = 0; i < COUNT_OF(canvas->depths); i++) {
        store_u32(canvas->pixels + 4 * i, colour_pack(214, 222, 230, OPAQUE));
        canvas->depths[i] = -INFINITY;
    }
    size_t work = 0;
    for (size_t i = 0; i < scene->triangle_count && work <= LIMIT_PREVIEW_PIXELS; i++)
        work += draw_triangle(canvas, scene, &scene->triangles[i], points, sheets);
    return work <= LIMIT_PREVIEW_PIXELS;
}
