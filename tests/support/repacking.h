/* Repacks the open tree through the library, as a program would. */
#ifndef SUPPORT_REPACKING_H
#define SUPPORT_REPACKING_H

#include "support/support.h"

struct edited_file {
    const char *path;
    struct bytes bytes;
};

struct repack_result {
    struct eden_error error; /* EDEN_OK, or why it was refused */
    int changed;
    const char *notes; /* a line each */
};

/* Writes and checks `out`, a name in the current folder. The source stays the open tree. */
struct repack_result try_repack(const char *out, const struct edited_file *files, int count);

/* The same, but it must succeed. */
struct repack_result repack(const char *out, const struct edited_file *files, int count);

/* A copy. The part must lie within `bytes`. */
struct bytes part_of(struct bytes bytes, size_t at, size_t length);

#endif
