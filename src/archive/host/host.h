/*
 * Files and folders of the host, read-only.
 *
 * Paths are resolved here, one component at a time, so that no system call ever enters our own
 * mount, which would deadlock. A file whose content changes after it was first seen fails to read.
 */
#ifndef ARCHIVE_HOST_HOST_H
#define ARCHIVE_HOST_HOST_H

#include "archive/catalog.h"
#include "archive/host/host_state.h"

void host_init(struct host *host);

/* `source` becomes a file or a folder; `beside` lists the folder that holds a file. */
bool host_open(struct host *host, struct arena *arena, const char *path, struct member *source,
               const struct catalog **beside, struct error *error);

/* Call once, before mounting, and before any other thread uses the host. */
bool host_cover(struct host *host, const char *mountpoint, struct error *error);

void host_close(struct host *host);

#endif
