/* Hands a file to the kernel's cache when it is first opened, which spares its READ requests. */
#ifndef MOUNT_PUSH_H
#define MOUNT_PUSH_H

#include "eden/eden.h"
#include "mount/address_set.h"

#include <fuse_lowlevel.h>

enum { PUSH_LOCKS = 16 };

struct pusher {
    struct fuse_session *session;
    struct address_set opened; /* nodes */
    pthread_mutex_t locks[PUSH_LOCKS];
};

void pusher_init(struct pusher *pusher);
void pusher_free(struct pusher *pusher);

/* Call it before the reply to every open, with a NULL `file` if there is none yet. False if memory
 * has run out. */
bool push_if_first(struct pusher *pusher, fuse_ino_t id, const struct eden_node *node,
                   struct eden_file *file);

#endif
