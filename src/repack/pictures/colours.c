#include "repack/pictures/colours.h"

enum { DARKEST_BLUE = 1 << 10 };

uint32_t colour_mean(const struct colour_sum *sum, uint32_t alpha)
{
    uint32_t colour = alpha << 24;
    for (uint32_t i = 0; sum->weight && i < 3; i++)
        colour |= (uint32_t)((sum->channels[i] + sum->weight / 2) / sum->weight) << 8 * i;
    return colour;
}

static uint32_t five_bits(uint32_t colour, uint32_t channel)
{
    return (channel_of(colour, channel) * 31 + 127) / 255;
}

uint16_t pc_word(uint32_t colour)
{
    return (uint16_t)(colour >> 31 << 15 | five_bits(colour, 0) << 10 | five_bits(colour, 1) << 5 |
                      five_bits(colour, 2));
}

uint16_t psx_word(uint32_t colour, uint8_t stp_alpha, uint16_t old)
{
    const uint32_t alpha = alpha_of(colour);
    const uint32_t word =
        five_bits(colour, 0) | five_bits(colour, 1) << 5 | five_bits(colour, 2) << 10;
    if (2 * alpha < stp_alpha)
        return 0;
    /* A word of zero is clear, so black needs STP, which then says nothing about blending. */
    if (stp_alpha == OPAQUE)
        return (uint16_t)(!word || old > STP_BIT ? word | STP_BIT : word);
    if (2 * alpha <= (uint32_t)stp_alpha + OPAQUE)
        return (uint16_t)(word | STP_BIT);
    return (uint16_t)(word ? word : DARKEST_BLUE);
}

size_t colour_nearest(const uint32_t *colours, size_t count, uint32_t colour, size_t preferred)
{
    size_t best = preferred < count ? preferred : 0;
    uint32_t least = colour_distance(colours[best], colour);
    for (size_t i = 0; least && i < count; i++) {
        const uint32_t distance = colour_distance(colours[i], colour);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}
