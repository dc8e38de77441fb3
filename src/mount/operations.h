/* Answers FUSE requests from the tree. A node's id is its address, since nodes are never freed. */
#ifndef MOUNT_OPERATIONS_H
#define MOUNT_OPERATIONS_H

#include "mount/handles.h"

#include <eden/eden.h>
#include <fuse_lowlevel.h>
#include <stdatomic.h>

/* The session's user data. */
struct served_tree {
    struct eden_tree *tree;
    uid_t uid;
    gid_t gid;
    /* How many more folders may be opened before the reader counts as merely listing. */
    atomic_int reading_credit;
    struct handles handles;
};

extern const struct fuse_lowlevel_ops mount_operations;

#endif
