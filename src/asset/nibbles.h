/* Four-bit indices into colours, which is most of the work in a PlayStation picture. */
#ifndef ASSET_NIBBLES_H
#define ASSET_NIBBLES_H

#include "base/span.h"

/* The low nibble of a byte comes first. */
static inline uint8_t nibble_at(const uint8_t *row, size_t x)
{
    return row[x / 2] >> (x % 2 * 4) & 15;
}

/* Colours `count` nibbles of a row, from number `x` on. Uses SSSE3 where the processor has it, with
 * the same result as nibbles_colour_plainly(). */
void nibbles_colour(const uint8_t *row, size_t x, size_t count, const uint32_t colours[16],
                    uint8_t *out);
void nibbles_colour_plainly(const uint8_t *restrict row, size_t x, size_t count,
                            const uint32_t colours[restrict 16], uint8_t *restrict out);

#endif
