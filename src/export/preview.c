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
    const float texel = coordinate * (float)size;
    if (texel >= 0 && texel < (float)size)
        return (uint32_t)texel;
    const float within = coordinate - floorf(coordinate);
    return within >= 0 ? (uint32_t)(within * (float)size) % size : 0;
}

/* A value that varies evenly across the picture. */
struct plane {
    float at_origin, along_x, along_y;
};

/* `first` and `second` are the edges from the first vertex, over twice the triangle's area. */
static struct plane plane_of(struct vec3 first, struct vec3 second, float a, float b, float c)
{
    return (struct plane){a, (b - a) * second.y - (c - a) * first.y,
                          (c - a) * first.x - (b - a) * second.x};
}

/* The pixels whose centres lie in [low, high], within the picture. */
static void pixel_range(float low, float high, int size, int *first, int *end)
{
    *first = (int)lesser(greater(low + 0.499F, 0), (float)size);
    *end = (int)lesser(greater(high + 0.501F, 0), (float)size);
}

/* What a triangle puts in its pixels, as functions of the distance from its first vertex. */
struct shading {
    struct vec3 origin;
    struct plane depth, u, v;
    const struct sheet *sheet;
    uint32_t colour, light;
};

static void draw_span(struct canvas *canvas, const struct shading *shading, int row, int left,
                      int right)
{
    const float y = (float)row + 0.5F - shading->origin.y;
    const float depth_at = shading->depth.at_origin + shading->depth.along_y * y;
    const float u_at = shading->u.at_origin + shading->u.along_y * y;
    const float v_at = shading->v.at_origin + shading->v.along_y * y;
    const struct sheet *sheet = shading->sheet;
    for (int column = left; column < right; column++) {
        const size_t at = (size_t)row * PREVIEW_WIDTH + (size_t)column;
        const float x = (float)column + 0.5F - shading->origin.x;
        const float depth = depth_at + shading->depth.along_x * x;
        if (depth <= canvas->depths[at])
            continue;
        const uint32_t colour =
            !sheet ? shading->colour
                   : load_u32(
                         sheet->pixels +
                         4 * (repeat(v_at + shading->v.along_x * x, sheet->height) * sheet->width +
                              repeat(u_at + shading->u.along_x * x, sheet->width)));
        if (colour >> 24 < FAINTEST_DRAWN)
            continue;
        canvas->depths[at] = depth;
        store_u32(canvas->pixels + 4 * at, ((colour & 0xFF00FF) * shading->light >> 8 & 0xFF00FF) |
                                               ((colour & 0xFF00) * shading->light >> 8 & 0xFF00) |
                                               0xFF000000);
    }
}

static float slope(struct vec3 from, struct vec3 to)
{
    return (to.x - from.x) / greater(to.y - from.y, 1e-6F);
}

static void fill_triangle(struct canvas *canvas, const struct shading *shading,
                          const struct vec3 p[3], int top_row, int end_row)
{
    const size_t highest = p[0].y <= p[1].y && p[0].y <= p[2].y ? 0 : p[1].y <= p[2].y ? 1 : 2;
    const bool is_in_order = p[(highest + 1) % 3].y <= p[(highest + 2) % 3].y;
    const struct vec3 top = p[highest];
    const struct vec3 middle = p[(highest + 2 - is_in_order) % 3];
    const struct vec3 bottom = p[(highest + 1 + is_in_order) % 3];
    const float slopes[] = {slope(top, bottom), slope(top, middle), slope(middle, bottom)};
    for (int row = top_row; row < end_row; row++) {
        const float y = lesser(greater((float)row + 0.5F, top.y), bottom.y);
        const float long_side = top.x + slopes[0] * (y - top.y);
        const float short_side = middle.x + slopes[y < middle.y ? 1 : 2] * (y - middle.y);
        int left = 0;
        int right = 0;
        pixel_range(lesser(long_side, short_side), greater(long_side, short_side), PREVIEW_WIDTH,
                    &left, &right);
        canvas->work += (size_t)(1 + right - left);
        draw_span(canvas, shading, row, left, right);
    }
}

static void draw_triangle(struct canvas *canvas, const struct scene *scene,
                          const struct triangle *triangle, const struct vec3 *points,
                          const struct sheet *sheets)
{
    const struct corner *c[3];
    struct vec3 p[3];
    for (size_t i = 0; i < 3; i++) {
        c[i] = &scene->corners[triangle->corners[i]];
        p[i] = points[c[i]->position];
    }
    int top = 0;
    int end = 0;
    pixel_range(lesser(p[0].y, lesser(p[1].y, p[2].y)), greater(p[0].y, greater(p[1].y, p[2].y)),
                PREVIEW_HEIGHT, &top, &end);
    const struct vec3 normal = face_normal(p[0], p[1], p[2]);
    if (top >= end || !(fabsf(normal.z) > 1e-6F))
        return;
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
            (uint32_t)(material->colour[0] | material->colour[1] << 8 | material->colour[2] << 16) |
            0xFF000000,
        .light = (uint32_t)(150 + 106 * (facing < 1 ? facing : 1)),
    };
    fill_triangle(canvas, &shading, p, top, end);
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
