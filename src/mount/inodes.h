/*
 * The tree as the kernel's inodes. An id is the address of a node or of a detour, since neither is
 * ever freed. A file has one id by whichever path it is reached, so the kernel caches it once.
 */
#ifndef MOUNT_INODES_H
#define MOUNT_INODES_H

#include "mount/address_set.h"
#include "mount/detours.h"

#include <fuse_lowlevel.h>

/* Nothing in the tree ever changes, but for the names in a listing that is not complete. */
#define FOREVER 1e9

enum { BLOCK_BYTES = 512, PREFERRED_READ = 128 << 10 };

struct inodes {
    struct eden_tree *tree;
    uid_t uid;
    gid_t gid;
    /* The ids that the kernel has been given. A file handle, as NFS uses, brings an id back after
     * the kernel has forgotten it, and may be forged or from an earlier mount. */
    struct address_set given;
    uint32_t generation; /* differs from one mount to the next */
    struct detours detours;
};

struct inodes inodes_new(struct eden_tree *tree, uid_t uid, gid_t gid);
void inodes_free(struct inodes *inodes);

void *pointer_of(uint64_t number);

/* No other call may be given an id for which this is false. */
bool inodes_know(struct inodes *inodes, fuse_ino_t id);

struct eden_node *inode_node(const struct inodes *inodes, fuse_ino_t id);
/* NULL if the id is a node's own. */
const struct detour *inode_detour(fuse_ino_t id);
fuse_ino_t inode_of_detour(const struct detour *detour);

/* These three return 0 for none. The last two then fill in `error`. */
fuse_ino_t inode_parent(const struct inodes *inodes, fuse_ino_t id);
fuse_ino_t inode_of_listed(struct inodes *inodes, fuse_ino_t parent, struct eden_node *node,
                           struct eden_error *error);
fuse_ino_t inode_lookup(struct inodes *inodes, fuse_ino_t parent, const char *name,
                        struct eden_error *error);

/* Only the number and the mode, which take no work. */
struct stat inode_identify(const struct inodes *inodes, fuse_ino_t id);
bool inode_describe(struct inodes *inodes, fuse_ino_t id, struct fuse_entry_param *entry,
                    struct eden_error *error);

#endif
