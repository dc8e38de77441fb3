#include "mount/operations.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCK_BYTES = 512, PREFERRED_READ = 128 << 10, DOT_ENTRIES = 2 };

/* File managers read small files whole just to tell their type, so only a larger one shows a
 * reader. */
enum { TELLING_BYTES = 128 << 10, READING_CREDIT = 4 };

/* Nothing in the tree ever changes, but for the names in a listing that is not complete. */
static const double forever = 1e9;

/* The kernel can send a file's release before the reply to its last read has returned. Replies
 * from a file's own memory share this lock, and a release waits for them. */
static pthread_rwlock_t replying = PTHREAD_RWLOCK_INITIALIZER;

/* An open folder. */
struct listing {
    const struct eden_entry *entries;
    size_t count;
    double timeout; /* of its names */
};

struct served_tree served_tree_new(struct eden_tree *tree, uid_t uid, gid_t gid)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (struct served_tree){.tree = tree,
                                .uid = uid,
                                .gid = gid,
                                .nodes.lock = PTHREAD_MUTEX_INITIALIZER,
                                .generation = (uint32_t)(now.tv_sec ^ now.tv_nsec),
                                .listings.lock = PTHREAD_MUTEX_INITIALIZER};
}

void served_tree_close(struct served_tree *served)
{
    address_set_free(&served->nodes, NULL);
    address_set_free(&served->listings, free);
    eden_close(served->tree);
}

static void *pointer_of(uint64_t number)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): FUSE ids are integers. */
    return (void *)(uintptr_t)number;
}

static struct eden_node *root_of(fuse_req_t request)
{
    return eden_root(((const struct served_tree *)fuse_req_userdata(request))->tree);
}

static struct eden_node *node_of(fuse_req_t request, fuse_ino_t id)
{
    return id == FUSE_ROOT_ID ? root_of(request) : pointer_of(id);
}

static void reply_failure(fuse_req_t request, const struct eden_error *error)
{
    if (error->status == EDEN_WRONG_TYPE) {
        fuse_reply_err(request, ENOTDIR);
        return;
    }
    fuse_log(FUSE_LOG_WARNING, "%s\n", error->text);
    fuse_reply_err(request, error->status == EDEN_NO_MEMORY ? ENOMEM : EIO);
}

/* Writable modes on a read-only mount, so that copies can be edited and deleted. */
static struct stat identify(const struct eden_node *node)
{
    const enum eden_type type = eden_type(node);
    const mode_t allowed = eden_is_private(node) ? 0700 : 0777;
    return (struct stat){
        .st_ino = eden_id(node),
        .st_mode = type == EDEN_FOLDER  ? S_IFDIR | (0755 & allowed)
                   : type == EDEN_ALIAS ? S_IFLNK | 0777
                                        : S_IFREG | (0644 & allowed),
    };
}

static bool describe(fuse_req_t request, struct eden_node *node, struct fuse_entry_param *entry,
                     struct eden_error *error)
{
    struct served_tree *served = fuse_req_userdata(request);
    const bool is_root = node == root_of(request);
    uint64_t size = 0;
    if (!eden_stat(node, &size, error))
        return false;
    if (!address_set_add(&served->nodes, node)) {
        *error = (struct eden_error){EDEN_NO_MEMORY, "out of memory"};
        return false;
    }
    *entry = (struct fuse_entry_param){.ino = is_root ? FUSE_ROOT_ID : (uintptr_t)node,
                                       .generation = is_root ? 0 : served->generation,
                                       .attr = identify(node),
                                       .attr_timeout = forever,
                                       .entry_timeout = forever};
    struct stat *status = &entry->attr;
    /* For a folder, 1 tells find(1) that its subfolders are not counted. */
    status->st_nlink = 1;
    status->st_uid = served->uid;
    status->st_gid = served->gid;
    status->st_size = (off_t)size;
    status->st_blksize = PREFERRED_READ;
    status->st_blocks = (blkcnt_t)((size + BLOCK_BYTES - 1) / BLOCK_BYTES);
    status->st_atime = status->st_mtime = status->st_ctime = eden_time(served->tree);
    return true;
}

static void on_init(void *served, struct fuse_conn_info *connection)
{
    (void)served;
    connection->want |= connection->capable & (FUSE_CAP_CACHE_SYMLINKS | FUSE_CAP_EXPORT_SUPPORT);
    connection->want &= ~(unsigned)(FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_SPLICE_READ);
}

/* The kernel asks for "." and ".." only to turn a file handle back into an inode. */
static void look_up_handle(fuse_req_t request, fuse_ino_t id, bool wants_parent)
{
    struct served_tree *served = fuse_req_userdata(request);
    struct eden_node *node = node_of(request, id);
    struct eden_error error;
    struct fuse_entry_param entry;
    if (id != FUSE_ROOT_ID && !address_set_has(&served->nodes, node))
        node = NULL;
    if (node && wants_parent)
        node = eden_parent(node);
    if (!node)
        fuse_reply_err(request, ESTALE);
    else if (describe(request, node, &entry, &error))
        fuse_reply_entry(request, &entry);
    else
        reply_failure(request, &error);
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        look_up_handle(request, parent, name[1] == '.');
        return;
    }
    struct eden_error error;
    /* Id 0 lets the kernel remember a miss. */
    struct fuse_entry_param entry = {0};
    struct eden_node *folder = node_of(request, parent);
    /* Asked on both sides, since another thread may complete the listing meanwhile. */
    const bool was_complete = eden_is_complete(folder, NULL);
    struct eden_node *node = eden_lookup(folder, name, &error);
    if (node ? !describe(request, node, &entry, &error) : error.status != EDEN_NOT_FOUND) {
        reply_failure(request, &error);
        return;
    }
    entry.entry_timeout = was_complete && eden_is_complete(folder, NULL) ? forever : 0;
    fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    (void)handle;
    struct eden_error error;
    struct fuse_entry_param entry;
    if (describe(request, node_of(request, id), &entry, &error))
        fuse_reply_attr(request, &entry.attr, forever);
    else
        reply_failure(request, &error);
}

static void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    const char *target = eden_alias_target(node_of(request, id));
    if (target)
        fuse_reply_readlink(request, target);
    else
        fuse_reply_err(request, EINVAL);
}

static void close_listing(struct served_tree *served, struct listing *listing)
{
    address_set_remove(&served->listings, listing);
    free(listing);
}

static void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    struct served_tree *served = fuse_req_userdata(request);
    struct eden_node *folder = node_of(request, id);
    if (atomic_load(&served->reading_credit) > 0) {
        atomic_fetch_sub(&served->reading_credit, 1);
        eden_read_ahead(folder);
    }
    struct eden_error error = {EDEN_NO_MEMORY, "out of memory"};
    struct listing *listing = malloc(sizeof *listing);
    const bool was_complete = eden_is_complete(folder, NULL);
    if (!listing || !address_set_add(&served->listings, listing) ||
        !eden_list(folder, &listing->entries, &listing->count, &error)) {
        close_listing(served, listing);
        reply_failure(request, &error);
        return;
    }
    const bool is_complete = eden_is_complete(folder, &error);
    if (!is_complete)
        fuse_log(FUSE_LOG_WARNING, "%s\n", error.text);
    handle->cache_readdir = handle->keep_cache = was_complete && is_complete;
    listing->timeout = handle->keep_cache ? forever : 0;
    handle->fh = (uintptr_t)listing;
    if (fuse_reply_open(request, handle) == -ENOENT)
        close_listing(served, listing);
}

static void on_releasedir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    (void)id;
    close_listing(fuse_req_userdata(request), pointer_of(handle->fh));
    fuse_reply_err(request, 0);
}

/* Returns the room that the entry needs, and adds it if it fits. */
static size_t add_entry(fuse_req_t request, char *out, size_t room, struct eden_entry listed,
                        off_t next, bool with_attributes, double timeout)
{
    struct eden_error error;
    struct fuse_entry_param entry = {.attr = identify(listed.node)};
    if (!with_attributes)
        return fuse_add_direntry(request, out, room, listed.name, &entry.attr, next);
    /* A file whose size takes work goes with id 0, and is looked up only if someone asks. */
    if (next > DOT_ENTRIES && eden_size_is_known(listed.node))
        describe(request, listed.node, &entry, &error);
    entry.entry_timeout = timeout;
    return fuse_add_direntry_plus(request, out, room, listed.name, &entry, next);
}

static void reply_listing(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                          struct listing listing, bool with_attributes)
{
    struct eden_node *folder = node_of(request, id);
    const struct eden_entry dots[DOT_ENTRIES] = {{".", NULL, folder},
                                                 {"..", NULL, eden_parent(folder)}};
    char *out = malloc(size);
    size_t used = 0;
    for (size_t i = (size_t)offset; out && i < DOT_ENTRIES + listing.count; i++) {
        const size_t needed =
            add_entry(request, out + used, size - used,
                      i < DOT_ENTRIES ? dots[i] : listing.entries[i - DOT_ENTRIES], (off_t)i + 1,
                      with_attributes, listing.timeout);
        if (needed > size - used)
            break;
        used += needed;
    }
    if (out)
        fuse_reply_buf(request, out, used);
    else
        fuse_reply_err(request, ENOMEM);
    free(out);
}

static void on_readdir(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                       struct fuse_file_info *handle)
{
    reply_listing(request, id, size, offset, *(struct listing *)pointer_of(handle->fh), false);
}

static void on_readdirplus(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                           struct fuse_file_info *handle)
{
    reply_listing(request, id, size, offset, *(struct listing *)pointer_of(handle->fh), true);
}

static void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    if ((handle->flags & O_ACCMODE) != O_RDONLY) {
        fuse_reply_err(request, EROFS);
        return;
    }
    struct eden_error error;
    struct eden_file *file = eden_file_open(node_of(request, id), &error);
    if (!file) {
        reply_failure(request, &error);
        return;
    }
    handle->fh = (uintptr_t)file;
    handle->keep_cache = 1;
#if FUSE_VERSION >= FUSE_MAKE_VERSION(3, 11)
    handle->noflush = 1;
#endif
    /* An open that was interrupted gets no release. */
    if (fuse_reply_open(request, handle) == -ENOENT)
        eden_file_close(file);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *handle)
{
    (void)id;
    struct eden_file *file = pointer_of(handle->fh);
    size_t length = 0;
    const char *bytes = eden_file_view(file, (uint64_t)offset, size, &length);
    if (bytes) {
        pthread_rwlock_rdlock(&replying);
        fuse_reply_buf(request, bytes, length);
        pthread_rwlock_unlock(&replying);
        return;
    }
    struct eden_error error = {EDEN_NO_MEMORY, "out of memory"};
    char *piece = malloc(size + 1);
    if (piece && eden_file_read(file, (uint64_t)offset, piece, size, &length, &error))
        fuse_reply_buf(request, piece, length);
    else
        reply_failure(request, &error);
    free(piece);
}

static void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    (void)id;
    struct served_tree *served = fuse_req_userdata(request);
    struct eden_file *file = pointer_of(handle->fh);
    pthread_rwlock_wrlock(&replying);
    pthread_rwlock_unlock(&replying);
    const bool is_read_through = eden_file_bytes_read(file) >= eden_file_size(file);
    if (is_read_through && eden_file_size(file) >= TELLING_BYTES)
        atomic_store(&served->reading_credit, READING_CREDIT);
    /* What was read through is now in the kernel's cache. */
    (is_read_through ? eden_file_discard : eden_file_close)(file);
    fuse_reply_err(request, 0);
}

static void on_statfs(fuse_req_t request, fuse_ino_t id)
{
    (void)id;
    fuse_reply_statfs(request, &(struct statvfs){.f_bsize = PREFERRED_READ,
                                                 .f_frsize = BLOCK_BYTES,
                                                 .f_namemax = NAME_MAX});
}

const struct fuse_lowlevel_ops mount_operations = {
    .init = on_init,
    .lookup = on_lookup,
    .getattr = on_getattr,
    .readlink = on_readlink,
    .opendir = on_opendir,
    .readdir = on_readdir,
    .readdirplus = on_readdirplus,
    .releasedir = on_releasedir,
    .open = on_open,
    .read = on_read,
    .release = on_release,
    .statfs = on_statfs,
};
