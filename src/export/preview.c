/* A scene through an orthographic camera. */
#include "base/heap.h"
#include "export/model.h"
#include "export/png.h"
#include "export/raster.h"

#include <stdlib.h>

enum { MARGIN = 8 };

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

static bool is_used_in_place(const struct image *image)
{
    return image->format == PIXELS_RGBA8 || (image->format == PIXELS_PC16 && image->width > 1);
}

/* Other formats are converted into `converted`. */
static void prepare_sheets(const struct scene *scene, struct sheet *sheets,
                           struct buffer *converted)
{
    size_t total = 0;
    for (size_t i = 0; i < scene->texture_count; i++) {
        const struct image *image = &scene->textures[i].image;
        total += is_used_in_place(image) ? 0 : 4 * (size_t)image->width * image->height;
    }
    uint8_t *room = buffer_extend(converted, total);
    for (size_t i = 0; room && i < scene->texture_count; i++) {
        const struct image *image = &scene->textures[i].image;
        sheets[i] = (struct sheet){image->pixels, image->stride, image->width, image->height,
                                   image->format == PIXELS_PC16};
        if (!is_used_in_place(image)) {
            sheets[i] =
                (struct sheet){room, 4 * (size_t)image->width, image->width, image->height, false};
            image_render(image, room, sheets[i].stride);
            room += sheets[i].stride * image->height;
        }
    }
}

static void append_picture(struct buffer *out, struct canvas *canvas, const struct scene *scene,
                           struct vec3 *points, const struct sheet *sheets, bool compress)
{
    const struct transform camera = aim_camera(scene);
    project(scene, &camera, points);
    if (raster_draw(canvas, scene, points, sheets))
        png_append(out,
                   &(struct image){PREVIEW_WIDTH, PREVIEW_HEIGHT, PIXELS_RGBA8, canvas->pixels,
                                   .stride = 4 * (size_t)PREVIEW_WIDTH},
                   compress);
    else
        buffer_fail(out, CAUSE_LIMIT);
}

void preview_append(struct buffer *out, const struct scene *scene, bool compress)
{
    struct canvas *canvas = malloc(sizeof *canvas);
    heap_note_allocated(canvas, sizeof *canvas);
    struct vec3 *points = calloc(scene->position_count, sizeof *points);
    struct sheet *sheets = calloc(scene->texture_count + 1, sizeof *sheets);
    struct buffer converted = {0};
    if (canvas && points && sheets)
        prepare_sheets(scene, sheets, &converted);
    if (converted.data && !converted.failure)
        append_picture(out, canvas, scene, points, sheets, compress);
    else
        buffer_fail(out, converted.failure ? converted.failure : CAUSE_MEMORY);
    buffer_free(&converted);
    free(sheets);
    free(points);
    free(canvas);
}
