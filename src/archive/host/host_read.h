/* Reads a host file, and fails rather than mix its old content with new. */
#ifndef ARCHIVE_HOST_HOST_READ_H
#define ARCHIVE_HOST_HOST_READ_H

#include "archive/host/host_state.h"
#include "base/error.h"

#include <stdint.h>

/* `seen` is the file's status when it was found. */
bool host_read(struct ledgers *ledgers, int descriptor, const struct stat *seen, uint64_t at,
               uint8_t *out, size_t length, struct error *error);

void host_forget_reads(struct ledgers *ledgers);

/* A transient error that gives errno as its reason. */
bool host_fail(struct error *error, const char *what);

#endif
