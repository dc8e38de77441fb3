/* The PlayStation's ADPCM, shared by VAG and XA, as PCM that can be read at any offset. */
#ifndef ASSET_ADPCM_H
#define ASSET_ADPCM_H

#include "base/source.h"

enum { ADPCM_BLOCK_SAMPLES = 28, ADPCM_LARGEST_UNIT = 8064 };

struct adpcm_history {
    int16_t last, before_last;
};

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
