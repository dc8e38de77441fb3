#include "repack/sound_encoder.h"

#include <math.h>

enum { MOST_FILTERS = 5 };

struct search {
    int32_t wanted[2 + ADPCM_BLOCK_SAMPLES]; /* after the two samples of history */
    int32_t code_bits;
    struct adpcm_block best;
    uint64_t noise; /* of the best */
};

static uint64_t square(int64_t value)
{
    return (uint64_t)(value * value);
}

/* Through the decoder itself, which advances `history`. */
static uint64_t measure(const struct search *search, const struct adpcm_block *block,
                        struct adpcm_history *history)
{
    uint8_t decoded[2 * ADPCM_BLOCK_SAMPLES];
    uint64_t noise = 0;
    adpcm_decode_block(history, block->parameters, block->codes, decoded, 2);
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++)
        noise += square(search->wanted[2 + i] - (int16_t)load_u16(decoded + 2 * i));
    return noise;
}

/* One step of a code is 2 to the power of `scale`. */
static void try_coding(struct search *search, uint32_t filter, int32_t scale)
{
    const int32_t spare_bits = 16 - search->code_bits;
    const int32_t limit = 1 << (search->code_bits - 1);
    const int32_t step = 1 << scale;
    if (scale > spare_bits)
        return;
    struct adpcm_block block = {(uint8_t)(filter << 4 | (uint32_t)(spare_bits - scale)), {0}};
    int32_t before_last = search->wanted[0];
    int32_t last = search->wanted[1];
    uint64_t noise = 0;
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
        const int32_t wanted = search->wanted[2 + i];
        const int32_t predicted = adpcm_predict(filter, last, before_last);
        /* At full scale the decoder's clamp takes off what overshoots. */
        const int32_t rounding = wanted == INT16_MAX   ? step - 1
                                 : wanted == INT16_MIN ? 0
                                                       : step / 2;
        const int32_t nearest = (wanted - predicted + rounding) >> scale;
        const int32_t code = nearest < -limit ? -limit : nearest >= limit ? limit - 1 : nearest;
        before_last = last;
        last = adpcm_clamp(predicted + code * step);
        noise += square(wanted - last);
        if (noise >= search->noise)
            return;
        block.codes[i] = (int16_t)(code * (1 << spare_bits));
    }
    search->best = block;
    search->noise = noise;
}

/* The finest scale whose codes reach what the filter leaves of the wanted samples. */
static int32_t estimate_scale(const struct search *search, uint32_t filter)
{
    const int32_t *wanted = search->wanted;
    int32_t bits = 0;
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
        const int32_t rest = wanted[i + 2] - adpcm_predict(filter, wanted[i + 1], wanted[i]);
        bits |= rest < 0 ? ~rest : rest;
    }
    int32_t scale = 0;
    while (scale < 16 - search->code_bits && bits >> scale >> (search->code_bits - 1))
        scale++;
    return scale;
}

static void search_codings(struct search *search, uint32_t filter_count)
{
    int32_t scales[MOST_FILTERS];
    uint32_t likeliest = 0;
    for (uint32_t filter = 0; filter < filter_count; filter++) {
        scales[filter] = estimate_scale(search, filter);
        likeliest = scales[filter] < scales[likeliest] ? filter : likeliest;
    }
    /* The likeliest goes first, so that the others are given up early. */
    for (uint32_t i = 0; i < filter_count; i++) {
        const uint32_t filter = (likeliest + i) % filter_count;
        try_coding(search, filter, scales[filter]);
        /* Clipping a peak may pay, and fed-back error may need more room. */
        if (scales[filter])
            try_coding(search, filter, scales[filter] - 1);
        try_coding(search, filter, scales[filter] + 1);
    }
}

bool encoder_improve(struct encoder *encoder, size_t channel, size_t first, uint32_t filter_count,
                     struct adpcm_block *block)
{
    const struct pcm *pcm = encoder->pcm;
    struct adpcm_history *history = &encoder->histories[channel];
    struct adpcm_history after_old = *history;
    struct search search = {.wanted = {history->before_last, history->last},
                            .code_bits = (int32_t)encoder->code_bits,
                            .best = *block};
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES && first + i < pcm->frames; i++) {
        search.wanted[2 + i] = pcm->samples[(first + i) * pcm->channels + channel];
        encoder->signal += square(search.wanted[2 + i]);
    }
    const uint64_t old_noise = (uint32_t)block->parameters >> 4 < filter_count
                                   ? measure(&search, block, &after_old)
                                   : UINT64_MAX;
    search.noise = old_noise;
    if (search.noise)
        search_codings(&search, filter_count);
    *block = search.best;
    encoder->noise += measure(&search, block, history);
    return search.noise < old_noise;
}

void encoder_report(const struct encoder *encoder, const char *name, struct report *report)
{
    if (encoder->noise)
        report_note(report, "%s: encoded as ADPCM, with a signal-to-noise ratio of %ld dB", name,
                    lround(10 * log10((double)encoder->signal / (double)encoder->noise)));
}
