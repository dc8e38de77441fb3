/* Answers FUSE requests from the tree. */
#ifndef MOUNT_OPERATIONS_H
#define MOUNT_OPERATIONS_H

#include "mount/inodes.h"
#include "mount/push.h"

/* The session's user data. */
struct served_tree {
    struct inodes inodes;
    struct pusher pusher;
    struct address_set listings; /* of open folders, which get no release if the loop ends first */
};

/* The caller then gives `pusher` its session. */
void served_tree_init(struct served_tree *served, struct eden_tree *tree, uid_t uid, gid_t gid);
/* Also closes the tree. */
void served_tree_close(struct served_tree *served);

extern const struct fuse_lowlevel_ops mount_operations;

#endif
