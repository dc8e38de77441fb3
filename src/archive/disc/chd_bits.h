/* What the map and the hunks of a CHD share: bit streams, Huffman codes and a CRC. */
#ifndef ARCHIVE_DISC_CHD_BITS_H
#define ARCHIVE_DISC_CHD_BITS_H

#include "base/span.h"

enum { CHD_CRC_START = 0xFFFF, CHD_LONGEST_CODE = 16, CHD_MOST_SYMBOLS = 256 };

uint16_t chd_crc(uint16_t so_far, struct span bytes);

/* A big-endian field of up to 8 bytes. */
uint64_t chd_number(struct span bytes, uint64_t at, size_t width);

/* Read from the highest bit of each byte. Past the end they are zero, and failure sticks. */
struct chd_bits {
    struct span bytes;
    uint64_t at;
    bool has_failed;
};

/* Up to 32 of them. */
uint32_t chd_bits_take(struct chd_bits *bits, uint32_t count);

struct chd_code {
    /* By length: the first code, how many there are, and where their symbols start. */
    uint32_t first[CHD_LONGEST_CODE + 1], count[CHD_LONGEST_CODE + 1], start[CHD_LONGEST_CODE + 1];
    uint8_t symbols[CHD_MOST_SYMBOLS];
};

/* From the length of each symbol's code, or 0 for none. False if no code has such lengths. */
bool chd_code_build(struct chd_code *code, struct span lengths);

uint8_t chd_bits_take_symbol(struct chd_bits *bits, const struct chd_code *code);

#endif
