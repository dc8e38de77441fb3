/* The algorithm of a PAK's main checksum is unknown. These are CRCs over the likely ranges. */
#ifndef ARCHIVE_EDEN_PAK_CHECKSUM_H
#define ARCHIVE_EDEN_PAK_CHECKSUM_H

#include "base/source.h"

enum { PAK_CHECKSUM_CANDIDATES = 18 };

struct pak_checksums {
    uint32_t stored, candidates[PAK_CHECKSUM_CANDIDATES];
};

/* Reads the whole file once. No candidate depends on the stored value. */
bool pak_checksums(const struct source *file, struct pak_checksums *out, struct error *error);

const char *pak_checksum_name(size_t candidate);

#endif
