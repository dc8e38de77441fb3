/* The blocks of ADPCM in one sound group of an XA sector. */
#ifndef MEDIA_XA_GROUP_H
#define MEDIA_XA_GROUP_H

#include "asset/adpcm.h"
#include "media/sectors.h"

static inline size_t xa_blocks_in_group(uint8_t coding)
{
    return coding & CODING_8_BIT ? 4 : 8;
}

/* As adpcm_decode_block() takes them. */
static inline void xa_read_codes(const uint8_t *group, size_t blocks, size_t block,
                                 int16_t codes[ADPCM_BLOCK_SAMPLES])
{
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
        const uint8_t *row = group + GROUP_CODES + 4 * i;
        codes[i] =
            (int16_t)(uint16_t)(blocks == 4 ? row[block] << 8
                                            : (row[block / 2] >> (block % 2 * 4) & 15) << 12);
    }
}

#endif
