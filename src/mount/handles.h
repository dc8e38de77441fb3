/*
 * The nodes that the kernel has been given. A file handle, as NFS uses, brings an id back after the
 * kernel has forgotten it. It may be forged or from an earlier mount, and an id is an address.
 */
#ifndef MOUNT_HANDLES_H
#define MOUNT_HANDLES_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct handles {
    pthread_mutex_t lock;
    void *root;          /* for tsearch() */
    uint32_t generation; /* differs from one mount to the next */
};

struct handles handles_new(void);
/* False if memory has run out. */
bool handles_add(struct handles *handles, const void *node);
bool handles_have(struct handles *handles, const void *node);
void handles_free(struct handles *handles);

#endif
