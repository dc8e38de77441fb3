/* A small z-buffered rasteriser with an orthographic camera. */
#include "base/limits.h"
#include "export/model.h"
#include "export/png.h"

#include <stdlib.h>

enum { PIXELS = PREVIEW_WIDTH * PREVIEW_HEIGHT, MARGIN = 8, FAINTEST_DRAWN = 64 };

struct canvas {
    uint8_t pixels[4 * PIXELS];
    float depths[PIXELS];
    size_t work;
};

/* A texture as RGBA. */
struct sheet {
    const uint8_t *pixels;
    uint32_t width, height;
};

/* Rows are right, down and towards the viewer, so that a point becomes its pixel and its depth. */
static struct transform aim_camera(const struct scene *scene)
{
    const float front = scene->forward.z < 0 ? -1.0F : 1.0F;
    const struct transform above = {.rows = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}};
    const struct transform three_quarters = {.rows = {{0.643F * front, 0, -0.766F * front},
                                                      {0.299F * front, -0.921F, 0.251F * front},
                                                      {0.705F * front, 0.391F, 0.592F * front}}};
    return scene->is_track ? above : three_quarters;
}

static void project(const struct scene *scene, const struct transform *camera, struct vec3 *points)
{
    struct box bounds = box_empty();
    for (size_t i = 0; i < scene->position_count; i++)
        points[i] = transform_point(camera, scene->positions[i]);
    for (size_t i = 0; i < scene->triangle_count; i++)
        for (size_t k = 0; k < 3; k++)
            box_include(&bounds, points[scene->corners[scene->triangles[i].corners[k]].position]);
    const struct vec3 size = box_size(bounds);
    const struct vec3 centre = vec3_middle(bounds.low, bounds.high);
    const float zoom = 1 / greater(1e-9F, greater(size.x / (PREVIEW_WIDTH - 2 * MARGIN),
                                                  size.y / (PREVIEW_HEIGHT - 2 * MARGIN)));
    for (size_t i = 0; i < scene->position_count; i++)
        points[i] = vec3_add(vec3_scale(vec3_sub(points[i], centre), zoom),
                             (struct vec3){PREVIEW_WIDTH / 2.0F, PREVIEW_HEIGHT / 2.0F, 0});
}

static size_t repeat(float coordinate, uint32_t size)
{
    const int64_t texel =
        (int64_t)(lesser(greater(coordinate, -1e9F), 1e9F) * (float)size) - (coordinate < 0);
    return (size_t)((uint64_t)texel < size ? texel : (texel % size + size) % size);
}

/* A value that varies evenly across the picture. */
struct plane {
    float at_origin, along_x, along_y;
};

static struct plane plane_of(const struct plane weights[3], float a, float b, float c)
{
    return (struct plane){weights[0].at_origin * a + weights[1].at_origin * b +
                              weights[2].at_origin * c,
                          weights[0].along_x * a + weights[1].along_x * b + weights[2].along_x * c,
                          weights[0].along_y * a + weights[1].along_y * b + weights[2].along_y * c};
}

static float plane_at(struct plane plane, float x, float y)
{
    return plane.at_origin + plane.along_x * x + plane.along_y * y;
}

/* The whole numbers in [low, high], as pixel centres, within the picture. */
static void pixel_range(float low, float high, int size, int *first, int *end)
{
    *first = (int)lesser(greater(low + 0.499F, 0), (float)size);
    *end = (int)lesser(greater(high + 0.501F, 0), (float)size);
}

static void draw_triangle(struct canvas *canvas, const struct scene *scene,
                          const struct triangle *triangle, const struct vec3 *points,
                          const struct sheet *sheets)
{
    const struct corner *c[3];
    struct vec3 p[3];
    struct box bounds = box_empty();
    for (size_t i = 0; i < 3; i++) {
        c[i] = &scene->corners[triangle->corners[i]];
        p[i] = points[c[i]->position];
        box_include(&bounds, p[i]);
    }
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;
    pixel_range(bounds.low.x, bounds.high.x, PREVIEW_WIDTH, &left, &right);
    pixel_range(bounds.low.y, bounds.high.y, PREVIEW_HEIGHT, &top, &bottom);
    const struct vec3 normal = face_normal(p[0], p[1], p[2]);
    if (left >= right || top >= bottom || !(fabsf(normal.z) > 1e-6F))
        return;
    canvas->work += (size_t)(right - left) * (size_t)(bottom - top);

    /* Measured from the first pixel, which keeps small triangles precise. */
    struct plane weights[3];
    for (size_t i = 0; i < 3; i++) {
        const struct vec3 from =
            vec3_sub(p[(i + 1) % 3], (struct vec3){(float)left + 0.5F, (float)top + 0.5F, 0});
        const struct vec3 edge = vec3_scale(vec3_sub(p[(i + 2) % 3], p[(i + 1) % 3]), 1 / normal.z);
        weights[i] = (struct plane){edge.y * from.x - edge.x * from.y, -edge.y, edge.x};
    }
    const struct plane depth = plane_of(weights, p[0].z, p[1].z, p[2].z);
    const struct plane u = plane_of(weights, c[0]->u, c[1]->u, c[2]->u);
    const struct plane v = plane_of(weights, c[0]->v, c[1]->v, c[2]->v);
    const double facing =
        fabs(vec3_dot(normal, (struct vec3){-0.27F, -0.53F, 0.8F})) / vec3_length(normal);
    const uint32_t light = (uint32_t)(150 + 106 * (facing < 1 ? facing : 1));
    const struct material *material = &scene->materials[triangle->material];
    const struct sheet *sheet = material->texture == NO_INDEX ? NULL : &sheets[material->texture];
    for (int row = top; row < bottom; row++) {
        const float y = (float)(row - top);
        for (int column = left; column < right; column++) {
            const float x = (float)(column - left);
            const size_t at = (size_t)row * PREVIEW_WIDTH + (size_t)column;
            const float nearest_edge =
                lesser(plane_at(weights[0], x, y),
                       lesser(plane_at(weights[1], x, y), plane_at(weights[2], x, y)));
            if (nearest_edge < -1e-4F || plane_at(depth, x, y) <= canvas->depths[at])
                continue;
            const uint8_t *colour = material->colour;
            if (sheet) {
                colour =
                    sheet->pixels + 4 * (repeat(plane_at(v, x, y), sheet->height) * sheet->width +
                                         repeat(plane_at(u, x, y), sheet->width));
                if (colour[3] < FAINTEST_DRAWN)
                    continue;
            }
            canvas->depths[at] = plane_at(depth, x, y);
            for (size_t k = 0; k < 3; k++)
                canvas->pixels[4 * at + k] = (uint8_t)(colour[k] * light >> 8);
        }
    }
}

/* RGBA pages are used where they lie; others are converted into `converted`. */
static void prepare_sheets(const struct scene *scene, struct sheet *sheets,
                           struct buffer *converted)
{
    size_t total = 0;
    for (size_t i = 0; i < scene->texture_count; i++) {
        const struct image *image = &scene->textures[i].image;
        total += image->format == PIXELS_RGBA8 ? 0 : 4 * (size_t)image->width * image->height;
    }
    uint8_t *room = buffer_extend(converted, total);
    for (size_t i = 0; room && i < scene->texture_count; i++) {
        const struct image *image = &scene->textures[i].image;
        sheets[i] = (struct sheet){image->format == PIXELS_RGBA8 ? image->pixels : room,
                                   image->width, image->height};
        if (image->format != PIXELS_RGBA8) {
            image_render(image, room, 4 * (size_t)image->width);
            room += 4 * (size_t)image->width * image->height;
        }
    }
}

static void draw_scene(struct canvas *canvas, const struct scene *scene, struct vec3 *points,
                       const struct sheet *sheets)
{
    static const uint8_t backdrop[4] = {214, 222, 230, OPAQUE};
    const struct transform camera = aim_camera(scene);
    for (size_t i = 0; i < PIXELS; i++) {
        memcpy(canvas->pixels + 4 * i, backdrop, sizeof backdrop);
        canvas->depths[i] = -INFINITY;
    }
    canvas->work = 0;
    project(scene, &camera, points);
    for (size_t i = 0; i < scene->triangle_count && canvas->work <= LIMIT_PREVIEW_PIXELS; i++)
        draw_triangle(canvas, scene, &scene->triangles[i], points, sheets);
}

void preview_append(struct buffer *out, const struct scene *scene, bool compress)
{
    struct canvas *canvas = malloc(sizeof *canvas);
    struct vec3 *points = calloc(scene->position_count, sizeof *points);
    struct sheet *sheets = calloc(scene->texture_count + 1, sizeof *sheets);
    struct buffer converted = {0};
    if (canvas && points && sheets)
        prepare_sheets(scene, sheets, &converted);
    if (converted.data && !converted.failure) {
        draw_scene(canvas, scene, points, sheets);
        if (canvas->work > LIMIT_PREVIEW_PIXELS)
            buffer_fail(out, CAUSE_LIMIT);
        png_append(out,
                   &(struct image){PREVIEW_WIDTH, PREVIEW_HEIGHT, PIXELS_RGBA8, canvas->pixels,
                                   .stride = 4 * (size_t)PREVIEW_WIDTH},
                   compress);
    } else {
        buffer_fail(out, converted.failure ? converted.failure : CAUSE_MEMORY);
    }
    buffer_free(&converted);
    free(sheets);
    free(points);
    free(canvas);
}
