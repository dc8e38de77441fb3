/* The map of a CHD: where each hunk is stored, and how. */
#ifndef ARCHIVE_DISC_CHD_MAP_H
#define ARCHIVE_DISC_CHD_MAP_H

#include "archive/disc/chd_header.h"

/* A lower number is one of the header's codecs. All but the last two are the file's own numbers. */
enum chd_storage {
    CHD_STORED = CHD_CODECS,
    CHD_COPY, /* of the hunk numbered `at`, which is no copy itself */
    CHD_STORED_WITHOUT_CRC,
    CHD_ZEROS,
};

struct chd_hunk {
    uint64_t at;
    uint32_t length;
    uint16_t crc;
    uint8_t storage;
};

struct chd_map {
    struct chd_hunk *hunks;
    uint32_t count;
};

/* The header must have passed chd_check_sizes(). */
bool chd_read_map(struct arena *arena, const struct chd_header *header, struct chd_map *map,
                  struct error *error);

#endif
