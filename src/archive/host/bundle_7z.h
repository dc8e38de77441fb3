/* The index of a 7z archive. */
#ifndef ARCHIVE_HOST_BUNDLE_7Z_H
#define ARCHIVE_HOST_BUNDLE_7Z_H

#include "archive/host/bundle_index.h"

bool seven_zip_has_magic(struct span head);
bool seven_zip_read_index(struct arena *arena, const struct source *file,
                          struct bundle_index *index, struct error *error);

#endif
