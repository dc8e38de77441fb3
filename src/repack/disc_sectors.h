/* A data track as it is written: its stored sectors made raw, with the changed ones laid over. */
#ifndef REPACK_DISC_SECTORS_H
#define REPACK_DISC_SECTORS_H

#include "archive/disc/surface.h"

struct new_track {
    struct source source;
    const struct source *old;
    struct sector_form form; /* of both sources */
    uint32_t address;
    uint8_t **changed; /* by sector; NULL until one is */
};

/* Sectors of the track that start at `address`, as raw ones. Those of 2048 bytes become Mode 1. */
const struct source *sectors_make_raw(struct arena *arena, const struct laid_track *laid,
                                      const struct source *sectors, int64_t address);

void new_track_start(struct arena *arena, const struct laid_track *laid, bool is_raw,
                     struct new_track *track);

/* As it now is. Zeros stand for what a cut image lacks. */
bool new_track_get(const struct new_track *track, uint64_t index, uint8_t sector[SECTOR_RAW],
                   struct error *error);

/* Takes the subheader and user data, and sets all the rest. If they are as they were, the sector
 * keeps its bytes: a copy protection may rely on a wrong checksum. */
bool new_track_put(struct arena *arena, struct new_track *track, uint64_t index,
                   const uint8_t sector[SECTOR_RAW], struct error *error);

#endif
