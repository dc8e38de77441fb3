/* Finds the ADPCM that the decoder turns into the samples nearest to those wanted. */
#ifndef REPACK_SOUND_ENCODER_H
#define REPACK_SOUND_ENCODER_H

#include "asset/adpcm.h"
#include "repack/sound_pcm.h"

/* As adpcm_decode_block() takes it. */
struct adpcm_block {
    uint8_t parameters;
    int16_t codes[ADPCM_BLOCK_SAMPLES];
};

struct encoder {
    const struct pcm *pcm; /* silence follows it */
    uint32_t code_bits;    /* 4 or 8 */
    struct adpcm_history histories[2];
    uint64_t signal, noise; /* sums of squares so far */
};

/*
 * Encodes a channel's next 28 samples, from frame `first`, with a filter below `filter_count`.
 * `block` holds the old one, which stays unless another is nearer. Returns whether it changed.
 */
bool encoder_improve(struct encoder *encoder, size_t channel, size_t first, uint32_t filter_count,
                     struct adpcm_block *block);

/* Notes the signal-to-noise ratio, if anything was lost. */
void encoder_report(const struct encoder *encoder, const char *name, struct report *report);

#endif
