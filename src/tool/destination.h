/* The folder that a command writes into. Nothing is written outside it, and no symlink in it is
 * followed. */
#ifndef TOOL_DESTINATION_H
#define TOOL_DESTINATION_H

#include "tool/disk_names.h"
#include "tool/protected.h"

#include <stdatomic.h>

struct destination {
    int descriptor;
    bool force;
    bool syncs; /* each file to the disk, for what has no other copy */
    const struct eden_tree *tree;
    struct stat status;
    struct disk_rules rules;
    bool is_within_source;
    struct protected_set source; /* filled only where there is something to replace */
    const atomic_int *stopped;   /* a write gives up once this is set */
};

/* A path below the destination. */
struct target {
    char *path;
    size_t private_from; /* components from this offset on are for the owner only */
};

enum exit_status destination_open(const struct invocation *invocation, const char *path,
                                  const atomic_int *stopped, struct destination *destination);
void destination_close(struct destination *destination);

/* Whether this folder of the source is the destination, whose files must not be read back. */
bool destination_is(const struct destination *destination, const struct eden_node *folder);

/* Both make the folders of the path as needed. */
bool destination_make_folder(const struct destination *destination, struct target target);
/* The whole file or none of it. On failure `error` says why, unless its status is EDEN_OK: then
 * errno does. */
bool destination_write(const struct destination *destination, struct target target,
                       struct eden_file *file, struct eden_error *error);

/* Whether a file may be given this path. Makes nothing, and sets errno if not. */
bool destination_may_take(const struct destination *destination, const char *path);

/* Moves a file of the same disk in. On failure errno says why. */
bool destination_adopt(const struct destination *destination, struct target target,
                       const char *from);

/* Renames a file that was just written at the top. On failure it is removed, and errno says why. */
bool destination_rename(const struct destination *destination, const char *from, const char *to);

#endif
