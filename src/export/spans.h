/* The pixels of one triangle of a preview: depth test, texture and light. */
#ifndef EXPORT_SPANS_H
#define EXPORT_SPANS_H

#include "asset/scene.h"
#include "export/preview_size.h"

enum { CANVAS_PIXELS = PREVIEW_WIDTH * PREVIEW_HEIGHT, SPAN_STEP = 8 };

/* The last step of a span may touch pixels past its end, and leaves them as they were. */
struct canvas {
    uint8_t pixels[4 * (CANVAS_PIXELS + SPAN_STEP)];
    float depths[CANVAS_PIXELS + SPAN_STEP]; /* greater is nearer */
};

/* A texture as RGBA or, if it is at least two wide, as a PC's 16-bit words. */
struct sheet {
    const uint8_t *pixels;
    size_t stride;
    uint32_t width, height;
    bool is_16_bit;
};

/* A value that varies evenly across the picture. */
struct plane {
    float at_origin, along_x, along_y;
};

/* What a triangle puts in its pixels, as functions of the distance from its first vertex. */
struct shading {
    struct vec3 origin;
    struct plane depth, u, v;
    const struct sheet *sheet; /* NULL where `colour` is used */
    uint32_t colour;
    uint32_t light; /* up to 256 */
};

/* The first column and the end of each of `count` rows, from row `top`. */
struct spans {
    int top, count;
    int32_t lefts[PREVIEW_HEIGHT + SPAN_STEP], rights[PREVIEW_HEIGHT + SPAN_STEP];
};

/* Uses AVX2 where the processor has it, with the same result as spans_draw_plainly(). */
void spans_draw(struct canvas *canvas, const struct shading *shading, const struct spans *spans);
void spans_draw_plainly(struct canvas *canvas, const struct shading *shading,
                        const struct spans *spans);

#endif
