#include "mount/inodes.h"

#include <time.h>

/* Set in the id of a detour. Addresses are even. */
enum { DETOUR_BIT = 1 };

static const struct eden_error no_memory = {EDEN_NO_MEMORY, "out of memory"};

struct inodes inodes_new(struct eden_tree *tree, uid_t uid, gid_t gid)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (struct inodes){.tree = tree,
                           .uid = uid,
                           .gid = gid,
                           .given.lock = PTHREAD_MUTEX_INITIALIZER,
                           .generation = (uint32_t)(now.tv_sec ^ now.tv_nsec),
                           .detours.lock = PTHREAD_MUTEX_INITIALIZER};
}

void inodes_free(struct inodes *inodes)
{
    address_set_free(&inodes->given, NULL);
    detours_free(&inodes->detours);
}

void *pointer_of(uint64_t number)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): FUSE ids are integers. */
    return (void *)(uintptr_t)number;
}

bool inodes_know(struct inodes *inodes, fuse_ino_t id)
{
    return id == FUSE_ROOT_ID || address_set_has(&inodes->given, pointer_of(id));
}

const struct detour *inode_detour(fuse_ino_t id)
{
    return id != FUSE_ROOT_ID && id & DETOUR_BIT ? pointer_of(id - DETOUR_BIT) : NULL;
}

fuse_ino_t inode_of_detour(const struct detour *detour)
{
    return (uintptr_t)detour + DETOUR_BIT;
}

struct eden_node *inode_node(const struct inodes *inodes, fuse_ino_t id)
{
    const struct detour *detour = inode_detour(id);
    return detour ? detour->folder : id == FUSE_ROOT_ID ? eden_root(inodes->tree) : pointer_of(id);
}

static fuse_ino_t id_of_node(const struct inodes *inodes, const struct eden_node *node)
{
    return node == eden_root(inodes->tree) ? FUSE_ROOT_ID : (uintptr_t)node;
}

fuse_ino_t inode_parent(const struct inodes *inodes, fuse_ino_t id)
{
    const struct detour *detour = inode_detour(id);
    return detour ? detour->parent : id_of_node(inodes, eden_parent(inode_node(inodes, id)));
}

static fuse_ino_t take_detour(struct inodes *inodes, fuse_ino_t parent, struct eden_node *folder,
                              const char *number, struct eden_error *error)
{
    const struct detour *detour = detours_get(&inodes->detours, parent, folder, number);
    if (!detour)
        *error = no_memory;
    return detour ? inode_of_detour(detour) : 0;
}

fuse_ino_t inode_of_listed(struct inodes *inodes, fuse_ino_t parent, struct eden_node *node,
                           struct eden_error *error)
{
    return inode_detour(parent) && eden_type(node) == EDEN_FOLDER
               ? take_detour(inodes, parent, node, "", error)
               : id_of_node(inodes, node);
}

fuse_ino_t inode_lookup(struct inodes *inodes, fuse_ino_t parent, const char *name,
                        struct eden_error *error)
{
    struct eden_node *folder = inode_node(inodes, parent);
    struct eden_node *node = eden_lookup(folder, name, error);
    if (!node)
        return 0;
    if (eden_type(node) != EDEN_ALIAS)
        return inode_of_listed(inodes, parent, node, error);
    struct eden_node *target = eden_lookup(folder, eden_alias_target(node), error);
    return target ? take_detour(inodes, parent, target, name, error) : 0;
}

struct stat inode_identify(const struct inodes *inodes, fuse_ino_t id)
{
    const struct detour *detour = inode_detour(id);
    const struct eden_node *node = inode_node(inodes, id);
    const mode_t allowed = eden_is_private(node) ? 0700 : 0777;
    return (struct stat){
        /* cp refuses a second folder of the same number, as a hard link. */
        .st_ino = detour ? 2 * detour->serial + 1 : 2 * eden_id(node),
        /* Writable modes on a read-only mount, so that copies can be edited and deleted. */
        .st_mode = eden_type(node) == EDEN_FOLDER ? S_IFDIR | (0755 & allowed)
                                                  : S_IFREG | (0644 & allowed),
    };
}

bool inode_describe(struct inodes *inodes, fuse_ino_t id, struct fuse_entry_param *entry,
                    struct eden_error *error)
{
    uint64_t size = 0;
    if (!eden_stat(inode_node(inodes, id), &size, error))
        return false;
    if (!address_set_add(&inodes->given, pointer_of(id))) {
        *error = no_memory;
        return false;
    }
    *entry = (struct fuse_entry_param){.ino = id,
                                       .generation = id == FUSE_ROOT_ID ? 0 : inodes->generation,
                                       .attr = inode_identify(inodes, id),
                                       .attr_timeout = FOREVER,
                                       .entry_timeout = FOREVER};
    struct stat *status = &entry->attr;
    /* For a folder, 1 tells find(1) that its subfolders are not counted. */
    status->st_nlink = 1;
    status->st_uid = inodes->uid;
    status->st_gid = inodes->gid;
    status->st_size = (off_t)size;
    status->st_blksize = PREFERRED_READ;
    status->st_blocks = (blkcnt_t)((size + BLOCK_BYTES - 1) / BLOCK_BYTES);
    status->st_atime = status->st_mtime = status->st_ctime = eden_time(inodes->tree);
    return true;
}
