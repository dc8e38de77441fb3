/*
 * What repacking works from. Each function of this layer only reads its source, allocates from the
 * arena, refuses an edit with CAUSE_EDIT and its name, and notes in the report what the user should
 * know of the result.
 */
#ifndef REPACK_EDIT_H
#define REPACK_EDIT_H

#include "asset/report.h"
#include "base/source.h"

/* A file as the user has saved it. */
struct edit {
    const char *name; /* its path, for messages */
    struct span bytes;
};

/* New content for a sub-block, or for a file of a ZAP or disc. */
struct replacement {
    const char *name; /* for messages */
    uint64_t place;   /* pak_place(), or the member's */
    const struct source *bytes;
};

#endif
