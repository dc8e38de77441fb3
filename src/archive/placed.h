/* A stored file that may hold others, with what opening it can need. */
#ifndef ARCHIVE_PLACED_H
#define ARCHIVE_PLACED_H

#include "archive/catalog.h"
#include "base/cache.h"

struct placed {
    const char *name; /* as stored */
    const struct source *file;
    const struct catalog *beside; /* the folder that it lies in */
    struct cache *cache;
    struct unpacker *unpacker; /* for a ZIP or 7z */
};

#endif
