/* The index of a ZIP archive. */
#ifndef ARCHIVE_HOST_BUNDLE_ZIP_H
#define ARCHIVE_HOST_BUNDLE_ZIP_H

#include "archive/host/bundle_index.h"

bool zip_has_magic(struct span head);
bool zip_ends_split(struct span tail);
bool zip_read_index(struct arena *arena, const struct source *file, struct bundle_index *index,
                    struct error *error);

/* Where the bytes of an entry begin, after its local header. */
bool zip_find_data(const struct source *file, const struct bundle_entry *entry, uint64_t *at,
                   struct error *error);

/* Puts the directory's sizes in a copy of the local header. A ZIP that was written to a pipe has
 * none there, and libarchive needs them for every method but Deflate. */
void zip_complete_header(const struct bundle_entry *entry, uint8_t *header, size_t length);

#endif
