#include "export/wav.h"

enum { HEADER_BYTES = 44, SAMPLE_BYTES = 2, LARGEST_DATA = INT32_MAX };

const struct source *wav_wrap(struct arena *arena, const struct source *pcm, uint32_t rate,
                              uint32_t channels)
{
    static const uint8_t fixed[HEADER_BYTES] =
        "RIFF....WAVEfmt \x10\0\0\0\1\0............\x10\0data...";
    if (pcm->size > LARGEST_DATA)
        arena_over_limit(arena, "bytes in a WAV file", LARGEST_DATA);
    uint8_t *header = memcpy(ARENA_NEW(arena, uint8_t, HEADER_BYTES), fixed, HEADER_BYTES);
    store_u32(header + 4, (uint32_t)pcm->size + HEADER_BYTES - 8);
    store_u16(header + 22, channels);
    store_u32(header + 24, rate);
    store_u32(header + 28, rate * channels * SAMPLE_BYTES);
    store_u16(header + 32, channels * SAMPLE_BYTES);
    store_u32(header + 40, (uint32_t)pcm->size);
    return source_join(arena, source_of_span(arena, (struct span){header, HEADER_BYTES}), pcm);
}
