/* Where an ISO 9660 volume lies, and the bytes that its records point at. */
#ifndef ARCHIVE_DISC_VOLUME_H
#define ARCHIVE_DISC_VOLUME_H

#include "archive/disc/surface.h"

enum {
    RECORD_ATTRIBUTE_SECTORS = 1,
    RECORD_SECTOR = 2,
    RECORD_SIZE = 10,
    RECORD_FLAGS = 25,
    RECORD_UNIT_SECTORS = 26, /* of a file that leaves regular gaps */
    RECORD_NAME_LENGTH = 32,
    RECORD_NAME = 33
};

enum { FLAG_FOLDER = 2, FLAG_ASSOCIATED = 4, FLAG_CONTINUED = 0x80 };

/* The primary one, Joliet, and that of ISO 9660:1999. */
enum { MOST_TREES = 4 };

struct extent {
    uint64_t sector, size;
};

struct volume_tree {
    struct extent root;
    bool joliet;
};

struct volume {
    const struct surface *surface;
    struct extent root;
    uint32_t shift; /* for an image that counts from its own start, though it is a later track */
    bool joliet;
    uint32_t sectors; /* that it claims */
    /* Each lists the same files. `root` and `joliet` are of the one that is shown. */
    struct volume_tree trees[MOST_TREES];
    uint32_t tree_count;
};

struct extent extent_of_record(struct span record);

/* Of the surface's last track, whose address it corrects where the volume shows it. Fails with
 * CAUSE_FOREIGN where there is none. */
bool volume_find(struct surface *surface, struct volume *volume, struct error *error);

/* 2048 bytes a sector, or NULL with the reason. Reads nothing. */
const struct source *volume_data(struct arena *arena, const struct volume *volume,
                                 struct extent extent, struct error *error);

/* Sets the member's `file`: user data, whole sectors for Form 2, or samples for music. */
bool volume_file(struct arena *arena, const struct volume *volume, struct span record,
                 struct member *member, struct error *error);

#endif
