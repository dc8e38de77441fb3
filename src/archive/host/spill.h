/* One nameless temporary file for all that a tree unpacks. Any thread may use it. */
#ifndef ARCHIVE_HOST_SPILL_H
#define ARCHIVE_HOST_SPILL_H

#include "base/error.h"
#include "base/span.h"

#include <pthread.h>
#include <stdatomic.h>

struct spill {
    pthread_mutex_t lock;
    char folder_name[256]; /* for messages */
    int folder, folder_errno;
    atomic_int file;
    _Atomic uint64_t end;
};

void spill_init(struct spill *spill);

/* Settles the folder now, before the process changes directory or a mount covers it. */
void spill_anchor(struct spill *spill);

/* The offset of a new range, which takes room only as it is written. */
uint64_t spill_reserve(struct spill *spill, uint64_t size);
void spill_give_back(struct spill *spill, uint64_t at, uint64_t size);

bool spill_write(struct spill *spill, uint64_t at, struct span bytes, struct error *error);
bool spill_read(struct spill *spill, uint64_t at, uint8_t *out, size_t length, struct error *error);

void spill_close(struct spill *spill);

#endif
