/* The frames of a CHD, unpacked hunk by hunk through the cache. */
#ifndef ARCHIVE_DISC_CHD_HUNKS_H
#define ARCHIVE_DISC_CHD_HUNKS_H

#include "archive/disc/chd_header.h"
#include "base/cache.h"

struct chd_hunks;

/* Reads the map. The cache must outlast the arena. */
bool chd_open_hunks(struct arena *arena, const struct chd_header *header, struct cache *cache,
                    const struct chd_hunks **hunks, struct error *error);

/* The first `sector_size` bytes of each of these frames, which must lie within the header's size.
 */
const struct source *chd_sectors(struct arena *arena, const struct chd_hunks *hunks,
                                 uint32_t first_frame, uint32_t frames, uint32_t sector_size);

#endif
