/* The functions of libarchive, which is loaded for the first ZIP or 7z. */
#ifndef ARCHIVE_HOST_LIBARCHIVE_H
#define ARCHIVE_HOST_LIBARCHIVE_H

#include "base/library.h"

#include <archive.h>
#include <archive_entry.h>

// clang-format off
#define LIBARCHIVE_FUNCTIONS(EACH) \
    EACH(archive_clear_error) EACH(archive_entry_filetype) EACH(archive_entry_is_data_encrypted) \
    EACH(archive_entry_pathname) EACH(archive_entry_size) EACH(archive_errno) \
    EACH(archive_error_string) EACH(archive_read_data) EACH(archive_read_free) \
    EACH(archive_read_new) EACH(archive_read_next_header) EACH(archive_read_open) \
    EACH(archive_read_set_format_option) EACH(archive_read_set_seek_callback) \
    EACH(archive_read_support_format_7zip) EACH(archive_read_support_format_zip_streamable)
// clang-format on

/* Usable once libarchive_load() has succeeded. */
extern struct libarchive {
    LIBARCHIVE_FUNCTIONS(LIBRARY_POINTER)
} libarchive;

bool libarchive_load(struct error *error);

#endif
