#include "asset/nibbles.h"

void nibbles_colour_plainly(const uint8_t *restrict row, size_t x, size_t count,
                            const uint32_t colours[restrict 16], uint8_t *restrict out)
{
    const size_t end = x + count;
    if (x % 2 && count) {
        store_u32(out, colours[nibble_at(row, x++)]);
        out += 4;
    }
    for (; x + 1 < end; x += 2, out += 8) {
        store_u32(out, colours[row[x / 2] & 15]);
        store_u32(out + 4, colours[row[x / 2] >> 4]);
    }
    if (x < end)
        store_u32(out, colours[nibble_at(row, x)]);
}

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_SHUFFLES __attribute__((target("ssse3")))

enum { STEP_BYTES = 8, STEP_NIBBLES = 2 * STEP_BYTES };

/* A vector for each channel, with that byte of all sixteen colours. */
WITH_SHUFFLES static inline void split_channels(const uint32_t colours[16], __m128i channels[4])
{
    const __m128i by_channel = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __m128i fours[4];
    for (size_t i = 0; i < 4; i++)
        fours[i] = _mm_shuffle_epi8(_mm_loadu_si128((const void *)(colours + 4 * i)), by_channel);
    const __m128i low[] = {_mm_unpacklo_epi32(fours[0], fours[1]),
                           _mm_unpacklo_epi32(fours[2], fours[3])};
    const __m128i high[] = {_mm_unpackhi_epi32(fours[0], fours[1]),
                            _mm_unpackhi_epi32(fours[2], fours[3])};
    channels[0] = _mm_unpacklo_epi64(low[0], low[1]);
    channels[1] = _mm_unpackhi_epi64(low[0], low[1]);
    channels[2] = _mm_unpacklo_epi64(high[0], high[1]);
    channels[3] = _mm_unpackhi_epi64(high[0], high[1]);
}

WITH_SHUFFLES static inline void colour_step(const uint8_t *in, const __m128i channels[4],
                                             uint8_t *out)
{
    const __m128i bytes = _mm_loadu_si64(in);
    const __m128i indices = _mm_unpacklo_epi8(bytes, _mm_srli_epi16(bytes, 4)) & _mm_set1_epi8(15);
    __m128i levels[4];
    for (size_t i = 0; i < 4; i++)
        levels[i] = _mm_shuffle_epi8(channels[i], indices);
    const __m128i red_green[] = {_mm_unpacklo_epi8(levels[0], levels[1]),
                                 _mm_unpackhi_epi8(levels[0], levels[1])};
    const __m128i blue_alpha[] = {_mm_unpacklo_epi8(levels[2], levels[3]),
                                  _mm_unpackhi_epi8(levels[2], levels[3])};
    for (size_t i = 0; i < 2; i++, out += 32) {
        _mm_storeu_si128((void *)out, _mm_unpacklo_epi16(red_green[i], blue_alpha[i]));
        _mm_storeu_si128((void *)(out + 16), _mm_unpackhi_epi16(red_green[i], blue_alpha[i]));
    }
}

/* At least one step's worth. The last step may repeat part of the one before. */
WITH_SHUFFLES static void colour_bytes(const uint8_t *in, size_t length, const uint32_t colours[16],
                                       uint8_t *out)
{
    __m128i channels[4];
    split_channels(colours, channels);
    const size_t last = length - STEP_BYTES;
    for (size_t at = 0; at < last; at += STEP_BYTES)
        colour_step(in + at, channels, out + 8 * at);
    colour_step(in + last, channels, out + 8 * last);
}
#endif

void nibbles_colour(const uint8_t *row, size_t x, size_t count, const uint32_t colours[16],
                    uint8_t *out)
{
#ifdef __x86_64__
    const size_t odd = x % 2;
    if (count >= odd + STEP_NIBBLES && __builtin_cpu_supports("ssse3")) {
        store_u32(out, colours[nibble_at(row, x)]);
        store_u32(out + 4 * (count - 1), colours[nibble_at(row, x + count - 1)]);
        colour_bytes(row + (x + odd) / 2, (count - odd) / 2, colours, out + 4 * odd);
        return;
    }
#endif
    nibbles_colour_plainly(row, x, count, colours, out);
}
