/* The functions of libsndfile, which is loaded for the first sound file. */
#ifndef ARCHIVE_DISC_LIBSNDFILE_H
#define ARCHIVE_DISC_LIBSNDFILE_H

#include "base/library.h"

#include <sndfile.h>

// clang-format off
#define LIBSNDFILE_FUNCTIONS(EACH) \
    EACH(sf_close) EACH(sf_error) EACH(sf_get_chunk_iterator) EACH(sf_open_virtual) \
    EACH(sf_read_float) EACH(sf_readf_short) EACH(sf_seek)
// clang-format on

/* Usable once libsndfile_load() has succeeded. */
extern struct libsndfile {
    LIBSNDFILE_FUNCTIONS(LIBRARY_POINTER)
} libsndfile;

bool libsndfile_load(struct error *error);

#endif
