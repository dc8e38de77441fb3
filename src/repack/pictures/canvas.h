/* The stored bytes while edits go into them, and which edit has set what. */
#ifndef REPACK_PICTURES_CANVAS_H
#define REPACK_PICTURES_CANVAS_H

#include "asset/asset.h"
#include "repack/pictures/painting.h"

/* A cell is a stored texel or palette entry, named by its offset in half bytes. */
#define NO_CELL UINT32_MAX

struct canvas {
    struct arena *arena;
    struct span stored;
    const struct asset *own; /* what they decode to */
    const struct painting *paintings;
    size_t painting_count;
    uint8_t *out;
    uint16_t *setters; /* by cell: the number of a painting, from 1 */
    struct report *report;
    struct error *error;
};

uint32_t canvas_cell(const struct canvas *canvas, const uint8_t *stored);
/* NO_CELL past the image's edges. */
uint32_t canvas_cell_at(const struct canvas *canvas, const struct image *image, size_t x, size_t y);

uint32_t cell_bits(const struct image *image);
uint32_t cell_load(const uint8_t *bytes, uint32_t cell, uint32_t bits);
void cell_store(uint8_t *bytes, uint32_t cell, uint32_t bits, uint32_t value);

/* The nearest value for a cell of an image that has no palette. */
uint32_t cell_value(const struct image *image, uint32_t colour, uint32_t old);

/* Stores a pixel that needs no palette, unless another painting has given it another value. */
bool canvas_set(struct canvas *canvas, size_t painting, size_t pixel);

bool canvas_disagree(const struct canvas *canvas, size_t first, size_t second);

/* The same picture, as a view of the new bytes. */
struct image canvas_view(const struct canvas *canvas, const struct image *image);

#endif
