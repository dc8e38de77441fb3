/* The folder that extract writes into. Nothing is written outside it, and no symlink in it is
 * followed. */
#ifndef TOOL_DESTINATION_H
#define TOOL_DESTINATION_H

#include "tool/invocation.h"

#include <stdatomic.h>

struct destination {
    int descriptor;
    bool force;
    const struct eden_tree *tree;
    char *within_source;       /* its path in the tree, where it lies inside a source folder */
    const atomic_int *stopped; /* a write gives up once this is set */
};

enum exit_status destination_open(const struct invocation *invocation, const atomic_int *stopped,
                                  struct destination *destination);
void destination_close(struct destination *destination);

/* Both make the folders of the path as needed. */
bool destination_make_folder(const struct destination *destination, const char *path);
/* The whole file or none of it. On failure `error` says why, unless its status is EDEN_OK: then
 * errno does. */
bool destination_write(const struct destination *destination, const char *path,
                       struct eden_file *file, struct eden_error *error);

#endif
