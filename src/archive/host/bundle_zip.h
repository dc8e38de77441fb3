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

#endif
