/* Puts a file's new content into its old sectors. */
#ifndef REPACK_DISC_FILES_H
#define REPACK_DISC_FILES_H

#include "repack/disc_records.h"
#include "repack/disc_sectors.h"
#include "repack/edit.h"

struct disc_editing {
    struct arena *arena;
    struct report *report;
    const struct surface *surface;
    struct new_track *tracks; /* as the surface numbers them */
    struct disc_records records;
    const struct replacement **placed; /* by record: what has been put into its sectors */
};

/* `served` gets the file as the new disc will serve it. */
bool disc_file_replace(struct disc_editing *editing, const struct replacement *replacement,
                       const struct source **served, struct error *error);

#endif
