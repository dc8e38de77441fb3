/* Absolute host paths with no symlink in them, reached around our own mount. Failures set errno. */
#ifndef ARCHIVE_HOST_HOST_PATH_H
#define ARCHIVE_HOST_HOST_PATH_H

#include "archive/host/host_state.h"

bool host_path_is_within(const char *path, const char *folder);

/* Follows `name` from `folder`, through any symlinks, to `path`. */
bool host_path_resolve(const struct host *host, const char *folder, const char *name,
                       char path[PATH_MAX], struct stat *status);

/* Whether a folder on the way shuts some users out. The source's own path does not count. */
bool host_path_is_shut(const struct host *host, const char *path, bool *is_shut);

bool host_path_is_readable(const struct host *host, const char *path);

/* A file or folder as it was first seen. */
struct host_place {
    const char *path;
    struct stat seen;
    const struct host_place *parent; /* the folder that listed it, or NULL */
};

/* A read-only descriptor, or -1. Follows the renaming of the place, or of a folder above it, within
 * the same folder; `path` is where it is now. */
int host_place_open(const struct host *host, const struct host_place *place, int flags,
                    char path[PATH_MAX], struct stat *status);

#endif
