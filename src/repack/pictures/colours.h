/* Packed colours, and the nearest stored words. */
#ifndef REPACK_PICTURES_COLOURS_H
#define REPACK_PICTURES_COLOURS_H

#include "asset/image.h"

static inline uint32_t channel_of(uint32_t colour, uint32_t channel)
{
    return colour >> 8 * channel & 255;
}

static inline uint32_t alpha_of(uint32_t colour)
{
    return colour >> 24;
}

static inline uint32_t with_alpha(uint32_t colour, uint32_t alpha)
{
    return (colour & 0xFFFFFF) | alpha << 24;
}

/* Editors do as they like with the colour of a clear pixel. */
static inline bool looks_same(uint32_t a, uint32_t b)
{
    return a == b || !alpha_of(a | b);
}

/* Squared. Any difference in alpha outweighs all others, and clear is farthest from the rest. */
static inline uint32_t colour_distance(uint32_t a, uint32_t b)
{
    enum { PAST_ANY_COLOUR = 1 << 18 };
    if (!alpha_of(a) || !alpha_of(b))
        return alpha_of(a | b) ? 4 * PAST_ANY_COLOUR : 0;
    uint32_t sum = alpha_of(a) == alpha_of(b) ? 0 : PAST_ANY_COLOUR;
    for (uint32_t i = 0; i < 3; i++) {
        const int32_t step = (int32_t)channel_of(a, i) - (int32_t)channel_of(b, i);
        sum += (uint32_t)(step * step);
    }
    return sum;
}

struct colour_sum {
    uint64_t channels[3], weight;
};

static inline void colour_add(struct colour_sum *sum, uint32_t colour, uint64_t weight)
{
    for (uint32_t i = 0; i < 3; i++)
        sum->channels[i] += channel_of(colour, i) * weight;
    sum->weight += weight;
}

uint32_t colour_mean(const struct colour_sum *sum, uint32_t alpha);

uint16_t pc_word(uint32_t colour);

/* Where STP does not show as alpha, it is taken from the `old` word. */
uint16_t psx_word(uint32_t colour, uint8_t stp_alpha, uint16_t old);

/* Among `count` colours; `preferred` wins a tie. */
size_t colour_nearest(const uint32_t *colours, size_t count, uint32_t colour, size_t preferred);

#endif
