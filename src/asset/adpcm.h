/* The PlayStation's ADPCM, shared by VAG and XA, as PCM that can be read at any offset. */
#ifndef ASSET_ADPCM_H
#define ASSET_ADPCM_H

#include "base/source.h"

enum { ADPCM_BLOCK_SAMPLES = 28, ADPCM_LARGEST_UNIT = 8064 };

struct adpcm_history {
    int16_t last, before_last;
};

static inline int32_t adpcm_predict(uint32_t filter, int32_t last, int32_t before_last)
{
    static const int32_t weights[16][2] = {{0, 0}, {60, 0}, {115, -52}, {98, -55}, {122, -60}};
    return (last * weights[filter][0] + before_last * weights[filter][1] + 32) >> 6;
}

static inline int32_t adpcm_clamp(int32_t sample)
{
    return sample < INT16_MIN ? INT16_MIN : sample > INT16_MAX ? INT16_MAX : sample;
}

/*
 * Decodes 28 codes, each already at the top of 16 bits. `parameters` holds the shift, and above it
 * the filter. Samples go `step` bytes apart.
 */
void adpcm_decode_block(struct adpcm_history *history, uint8_t parameters,
                        const int16_t codes[ADPCM_BLOCK_SAMPLES], uint8_t *out, size_t step);

/* Decodes one unit, such as a sector, given the history of both channels at its start. */
typedef bool adpcm_unit_decoder(const void *context, uint64_t unit, struct adpcm_history history[2],
                                uint8_t *out, struct error *error);

/* Remembers the history at each unit it has passed, so that a sound is never held whole. */
const struct source *adpcm_stream(struct arena *arena, uint64_t size, size_t unit_size,
                                  adpcm_unit_decoder *decode, const void *context);

#endif
