/* The files of a bundle as sources. */
#ifndef ARCHIVE_HOST_BUNDLE_UNPACK_H
#define ARCHIVE_HOST_BUNDLE_UNPACK_H

#include "archive/host/bundle_run.h"

void unpacker_init(struct unpacker *unpacker, bool checks_first);

/* After the arenas of all its bundles have been freed. */
void unpacker_close(struct unpacker *unpacker);

/* One source for each entry of the index. */
const struct source **unpacker_add(struct arena *arena, struct unpacker *unpacker,
                                   const struct source *archive, const struct bundle_index *index);

#endif
