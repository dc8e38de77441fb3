/* The form of Eden's LZ77: groups of literals and tokens. */
#ifndef ARCHIVE_EDEN_LZ77_GROUP_H
#define ARCHIVE_EDEN_LZ77_GROUP_H

#include "base/span.h"

enum { LZ77_WINDOW = 4096, LZ77_SHORTEST_MATCH = 3, LZ77_LONGEST_MATCH = 18 };

/* A group is a control byte and its items. These are the most that one takes and gives. */
enum {
    LZ77_GROUP_ITEMS = 8,
    LZ77_GROUP_INPUT = 1 + LZ77_GROUP_ITEMS * 2,
    LZ77_GROUP_OUTPUT = LZ77_GROUP_ITEMS * LZ77_LONGEST_MATCH,
    LZ77_GROUP_OVERSHOOT = 32, /* how far past an item a wide copy may read or write */
};

struct lz77_cursor {
    size_t in, out;
};

static inline size_t lz77_match_length(uint32_t token)
{
    return (token & 15) + LZ77_SHORTEST_MATCH;
}

static inline size_t lz77_match_distance(uint32_t token)
{
    return (token >> 4) + 1;
}

#endif
