/* Absolute host paths with no symlink in them, reached around our own mount. Failures set errno. */
#ifndef ARCHIVE_HOST_HOST_PATH_H
#define ARCHIVE_HOST_HOST_PATH_H

#include "archive/host/host_state.h"

bool host_path_is_within(const char *path, const char *folder);

/* Follows `name` from `folder`, through any symlinks, to `path`. */
bool host_path_resolve(const struct host *host, const char *folder, const char *name,
                       char path[PATH_MAX], struct stat *status);

bool host_path_is_readable(const struct host *host, const char *path);

/* A read-only descriptor, or -1. */
int host_path_open(const struct host *host, const char *path, int flags);

#endif
