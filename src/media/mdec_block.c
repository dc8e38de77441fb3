/* The inverse DCT of Arai, Agui and Nakajima, on four columns at a time. */
#include "media/mdec_block.h"

#include <string.h>

enum { WHITE_LUMA = 235, MOST_CHROMA = 240, LANES = 4 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));

static float gain_of(bool is_chroma)
{
    return (float)((is_chroma ? MOST_CHROMA : WHITE_LUMA) - BLACK_LUMA) / 255;
}

float mdec_block_weight(size_t place, bool is_chroma)
{
    /* The square root of 2 times the cosine of k sixteenths of a half turn, but for the first. */
    static const float factors[BLOCK_SIDE] = {1, 1.38703985F, 1.30656296F, 1.17587560F,
                                              1, 0.78569496F, 0.54119610F, 0.27589938F};
    return factors[place / BLOCK_SIDE] * factors[place % BLOCK_SIDE] / 8 * gain_of(is_chroma);
}

static inline void transform(const lanes *in, lanes *out)
{
    const lanes sum04 = in[0] + in[8];
    const lanes less04 = in[0] - in[8];
    const lanes sum26 = in[4] + in[12];
    const lanes turned26 = (in[4] - in[12]) * 1.41421356F - sum26;
    const lanes even[] = {sum04 + sum26, less04 + turned26, less04 - turned26, sum04 - sum26};
    const lanes sum17 = in[2] + in[14];
    const lanes less17 = in[2] - in[14];
    const lanes sum53 = in[10] + in[6];
    const lanes less53 = in[10] - in[6];
    const lanes shared = (less53 + less17) * 1.84775907F;
    lanes odd[LANES];
    odd[0] = sum17 + sum53;
    odd[1] = shared - less53 * 2.61312593F - odd[0];
    odd[2] = (sum17 - sum53) * 1.41421356F - odd[1];
    odd[3] = shared - less17 * 1.08239220F - odd[2];
    for (size_t i = 0; i < LANES; i++) {
        out[2 * i] = even[i] + odd[i];
        out[2 * (7 - i)] = even[i] - odd[i];
    }
}

static inline void transpose_quarter(const lanes *in, lanes *out)
{
    const lanes low01 = __builtin_shufflevector(in[0], in[2], 0, 4, 1, 5);
    const lanes high01 = __builtin_shufflevector(in[0], in[2], 2, 6, 3, 7);
    const lanes low23 = __builtin_shufflevector(in[4], in[6], 0, 4, 1, 5);
    const lanes high23 = __builtin_shufflevector(in[4], in[6], 2, 6, 3, 7);
    out[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
    out[2] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
    out[4] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
    out[6] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}

/* Coefficients have 11 bits, so that any sum of them fits 16. */
static inline uint8_t clamp(float value, int16_t most)
{
    int16_t whole = (int16_t)(int32_t)value;
    whole = (int16_t)(whole < BLACK_LUMA ? BLACK_LUMA : whole);
    return (uint8_t)(whole > most ? most : whole);
}

void mdec_block_draw(const struct mdec_block *block, bool is_chroma, uint8_t *out, size_t stride)
{
    const int16_t most = is_chroma ? MOST_CHROMA : WHITE_LUMA;
    /* The half makes the conversion to a whole number round. */
    const float middle = (is_chroma ? NO_CHROMA : BLACK_LUMA + 128 * gain_of(false)) + 0.5F;
    if (block->is_flat) {
        const uint8_t sample = clamp(block->values[0] + middle, most);
        for (size_t y = 0; y < BLOCK_SIDE; y++)
            memset(out + y * stride, sample, BLOCK_SIDE);
        return;
    }
    /* Two of these make a row. */
    lanes first[BLOCK_VALUES / LANES];
    union {
        lanes rows[BLOCK_VALUES / LANES];
        float values[BLOCK_VALUES];
    } second;
    uint8_t samples[BLOCK_VALUES];
    memcpy(first, block->values, sizeof first);
    first[0] += (lanes){middle};
    for (size_t half = 0; half < 2; half++)
        transform(first + half, second.rows + half);
    for (size_t quarter = 0; quarter < 4; quarter++)
        transpose_quarter(second.rows + quarter / 2 * 8 + quarter % 2,
                          first + quarter % 2 * 8 + quarter / 2);
    for (size_t half = 0; half < 2; half++)
        transform(first + half, second.rows + half);
    for (size_t i = 0; i < BLOCK_VALUES; i++)
        samples[i] = clamp(second.values[i], most);
    for (size_t y = 0; y < BLOCK_SIDE; y++)
        memcpy(out + y * stride, samples + y * BLOCK_SIDE, BLOCK_SIDE);
}
