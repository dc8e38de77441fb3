/* The header of a CHD file. Its disc is a row of frames, packed a few at a time as hunks. */
#ifndef ARCHIVE_DISC_CHD_HEADER_H
#define ARCHIVE_DISC_CHD_HEADER_H

#include "base/source.h"

enum {
    CHD_SUBCODE = 96,
    CHD_FRAME = 2448, /* a sector, padded to 2352 bytes, and its subcode */
    CHD_CODECS = 4,
    CHD_TAG = 4,
};

struct chd_header {
    const struct source *file;
    const char *name;
    char codecs[CHD_CODECS][CHD_TAG + 1]; /* the first is empty if nothing is compressed */
    uint64_t size, map_at, metadata_at;
    uint32_t hunk_size, unit_size;
};

bool chd_has_magic(struct span head);

/* Sets what follows `name`. Refuses other versions, and files that need a parent. */
bool chd_read_header(struct chd_header *header, struct error *error);

/* Whether the sizes are those of a CD, and within the limits. */
bool chd_check_sizes(const struct chd_header *header, struct error *error);

/* For a message, `what` names the part of the file that the range holds. */
bool chd_check_present(const struct chd_header *header, uint64_t at, uint64_t length,
                       const char *what, struct error *error);
bool chd_read(const struct chd_header *header, uint64_t at, void *out, size_t length,
              const char *what, struct error *error);

bool chd_fail_damaged(const struct chd_header *header, const char *how, struct error *error);

#endif
