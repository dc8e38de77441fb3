/* All the directory records of a disc, in each tree of each volume. */
#ifndef REPACK_DISC_RECORDS_H
#define REPACK_DISC_RECORDS_H

#include "archive/disc/disc.h"

struct disc_record {
    const char *path;
    const struct volume *volume;
    uint64_t place;       /* as a member has it; 0 for a root */
    struct span bytes;    /* empty for a root */
    struct extent extent; /* from the start of the disc */
    bool is_folder;
    bool is_shown;     /* of the tree whose names are served */
    bool is_continued; /* the next record has more of the same file */
};

struct disc_records {
    struct disc_record *items;
    size_t count;
};

/* Those that are shown come first. A directory that cannot be read is passed over. */
bool disc_records_read(struct arena *arena, const struct disc *disc, struct disc_records *out,
                       struct error *error);

#endif
