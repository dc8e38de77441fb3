/* Turns the coefficients of an MDEC block into its 8 by 8 samples. */
#ifndef MEDIA_MDEC_BLOCK_H
#define MEDIA_MDEC_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCK_SIDE = 8, BLOCK_VALUES = 64, BLACK_LUMA = 16, NO_CHROMA = 128 };

/* Each coefficient is multiplied by its weight. The horizontal frequency picks the row. */
struct mdec_block {
    _Alignas(16) float values[BLOCK_VALUES];
    bool is_flat; /* only the first is set */
};

/* It includes the step from the console's range, of 0 to 255, to that of BT.601. */
float mdec_block_weight(size_t place, bool is_chroma);

void mdec_block_draw(const struct mdec_block *block, bool is_chroma, uint8_t *out, size_t stride);

#endif
