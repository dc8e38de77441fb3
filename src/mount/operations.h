/* Answers FUSE requests from the tree. A node's id is its address, since nodes are never freed. */
#ifndef MOUNT_OPERATIONS_H
#define MOUNT_OPERATIONS_H

#include "mount/address_set.h"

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
    /* Those that the kernel has been given. A file handle, as NFS uses, brings an id back after the
     * kernel has forgotten it, and may be forged or from an earlier mount. */
    struct address_set nodes;
    uint32_t generation;         /* differs from one mount to the next */
    struct address_set listings; /* of open folders, which get no release if the loop ends first */
};

struct served_tree served_tree_new(struct eden_tree *tree, uid_t uid, gid_t gid);
/* Also closes the tree. */
void served_tree_close(struct served_tree *served);

extern const struct fuse_lowlevel_ops mount_operations;

#endif
