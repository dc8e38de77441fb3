/* WAVE, AIFF and FLAC files as the bytes of a disc's music tracks. */
#ifndef ARCHIVE_DISC_MUSIC_FILE_H
#define ARCHIVE_DISC_MUSIC_FILE_H

#include "archive/placed.h"

enum { MUSIC_MAGIC_BYTES = 12 };

bool music_file_has_magic(struct span head);

/* Little-endian 16-bit stereo samples. Their number need not fill the last sector. */
bool music_file_open(struct arena *arena, struct cache *cache, const struct member *part,
                     const struct source **samples, struct error *error);

#endif
