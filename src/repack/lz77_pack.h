/* Packs into Eden's LZ77, as tightly as the format allows. */
#ifndef REPACK_LZ77_PACK_H
#define REPACK_LZ77_PACK_H

#include "repack/edit.h"

struct packed {
    struct span stream; /* lasts as long as the arena */
    /* A buffer this much larger than the unpacked bytes, with the stream at its end, can be
     * unpacked into its own start. */
    uint32_t margin;
};

/* Refuses what is too large to be read again. */
bool replacement_check_size(const struct replacement *replacement, struct error *error);

/* No token reaches before the start or past the end. */
bool replacement_pack(struct arena *arena, const struct replacement *replacement,
                      struct packed *packed, struct error *error);

#endif
