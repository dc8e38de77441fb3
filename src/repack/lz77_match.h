/* The longest match within the LZ77 window, at every byte. */
#ifndef REPACK_LZ77_MATCH_H
#define REPACK_LZ77_MATCH_H

#include "base/span.h"

/* Both have an item for each byte. A length stays 0 where there is no match. */
struct matches {
    uint8_t *lengths;
    uint16_t *distances;
};

/* `matches` start as zeros. False if memory ran out. */
bool lz77_find_matches(struct span plain, struct matches matches);

#endif
