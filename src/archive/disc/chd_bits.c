#include "archive/disc/chd_bits.h"

#include <pthread.h>

enum { CRC_POLYNOMIAL = 0x1021, CRC_STEP = 16 };

/* The CRC of each byte, when as many zeros follow it as the first index says. */
static uint16_t crc_tables[CRC_STEP][256];

static void fill_crc_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte << 8;
        for (size_t zeros = 0; zeros < CRC_STEP; zeros++) {
            for (int bit = 0; bit < 8; bit++)
                crc = crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL : 0);
            crc_tables[zeros][byte] = (uint16_t)crc;
        }
    }
}

/* None of the libraries in use has this CRC. */
uint16_t chd_crc(uint16_t so_far, struct span bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_tables);
    size_t at = 0;
    for (; bytes.size - at >= CRC_STEP; at += CRC_STEP) {
        const uint8_t *next = bytes.data + at;
        uint16_t rest = 0;
#pragma GCC unroll 16
        for (size_t i = 2; i < CRC_STEP; i++)
            rest ^= crc_tables[CRC_STEP - 1 - i][next[i]];
        so_far = rest ^ crc_tables[CRC_STEP - 1][next[0] ^ so_far >> 8] ^
                 crc_tables[CRC_STEP - 2][next[1] ^ (so_far & 0xFF)];
    }
    for (; at < bytes.size; at++)
        so_far = (uint16_t)(so_far << 8) ^ crc_tables[0][bytes.data[at] ^ so_far >> 8];
    return so_far;
}

uint64_t chd_number(struct span bytes, uint64_t at, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | span_u8(bytes, at + i);
    return value;
}

static uint32_t peek(const struct chd_bits *bits, uint32_t count)
{
    const uint64_t five_bytes = chd_number(bits->bytes, bits->at / 8, 5);
    return (uint32_t)(five_bytes >> (40 - bits->at % 8 - count) & (((uint64_t)1 << count) - 1));
}

static void skip(struct chd_bits *bits, uint32_t count)
{
    bits->at += count;
    bits->has_failed |= bits->at > (uint64_t)bits->bytes.size * 8;
}

uint32_t chd_bits_take(struct chd_bits *bits, uint32_t count)
{
    const uint32_t value = peek(bits, count);
    skip(bits, count);
    return value;
}

/* The longest codes get the lowest numbers, which is the reverse of deflate. */
bool chd_code_build(struct chd_code *code, struct span lengths)
{
    uint32_t next = 0, placed = 0;
    for (size_t symbol = 0; symbol < lengths.size; symbol++)
        if (lengths.data[symbol] > CHD_LONGEST_CODE)
            return false;
    for (uint32_t length = CHD_LONGEST_CODE; length > 0; length--) {
        code->first[length] = next;
        code->start[length] = placed;
        for (size_t symbol = 0; symbol < lengths.size; symbol++)
            if (lengths.data[symbol] == length)
                code->symbols[placed++] = (uint8_t)symbol;
        code->count[length] = placed - code->start[length];
        next += code->count[length];
        if (length > 1 ? next % 2 : next > 2)
            return false;
        next /= 2;
    }
    return true;
}

uint8_t chd_bits_take_symbol(struct chd_bits *bits, const struct chd_code *code)
{
    const uint32_t ahead = peek(bits, CHD_LONGEST_CODE);
    for (uint32_t length = 1; length <= CHD_LONGEST_CODE; length++) {
        const uint32_t rank = (ahead >> (CHD_LONGEST_CODE - length)) - code->first[length];
        if (rank < code->count[length]) {
            skip(bits, length);
            return code->symbols[code->start[length] + rank];
        }
    }
    bits->has_failed = true;
    return 0;
}
