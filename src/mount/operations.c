#include "mount/operations.h"

#include "mount/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { DOT_ENTRIES = 2 };

/* The kernel can send a file's release before the reply to its last read has returned. Replies
 * from a file's own memory share this lock, and a release waits for them. */
static pthread_rwlock_t replying = PTHREAD_RWLOCK_INITIALIZER;

/* An open folder. */
struct listing {
    const struct eden_entry *entries;
    size_t count;
    double timeout;              /* of its names */
    const struct detour *sought; /* listed last, if set; see detours_begin_search() */
};

void served_tree_init(struct served_tree *served, struct eden_tree *tree, uid_t uid, gid_t gid)
{
    eden_work_ahead(tree);
    *served = (struct served_tree){.inodes = inodes_new(tree, uid, gid),
                                   .listings.lock = PTHREAD_MUTEX_INITIALIZER};
    pusher_init(&served->pusher);
}

void served_tree_close(struct served_tree *served)
{
    inodes_free(&served->inodes);
    pusher_free(&served->pusher);
    address_set_free(&served->listings, free);
    eden_close(served->inodes.tree);
}

static struct inodes *inodes_of(fuse_req_t request)
{
    return &((struct served_tree *)fuse_req_userdata(request))->inodes;
}

static struct eden_node *node_of(fuse_req_t request, fuse_ino_t id)
{
    return inode_node(inodes_of(request), id);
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

static void on_init(void *served, struct fuse_conn_info *connection)
{
    (void)served;
    connection->want |= connection->capable & FUSE_CAP_EXPORT_SUPPORT;
    connection->want &= ~(unsigned)(FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_SPLICE_READ);
}

/* The kernel asks for "." and ".." only to turn a file handle back into an inode. */
static void look_up_handle(fuse_req_t request, fuse_ino_t id, bool wants_parent)
{
    struct inodes *inodes = inodes_of(request);
    const bool is_known = inodes_know(inodes, id);
    const fuse_ino_t wanted = is_known && wants_parent ? inode_parent(inodes, id) : id;
    const struct detour *child = is_known && wants_parent ? inode_detour(id) : NULL;
    struct eden_error error;
    struct fuse_entry_param entry;
    if (!is_known || !wanted)
        fuse_reply_err(request, ESTALE);
    else if (!inode_describe(inodes, wanted, &entry, &error))
        reply_failure(request, &error);
    else if (child && *child->number &&
             !detours_begin_search(&inodes->detours, fuse_req_ctx(request)->pid, child))
        fuse_reply_err(request, ENOMEM);
    else
        fuse_reply_entry(request, &entry);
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
    loop_step_away();
    const fuse_ino_t id = inode_lookup(inodes_of(request), parent, name, &error);
    const bool is_answered = id ? inode_describe(inodes_of(request), id, &entry, &error)
                                : error.status == EDEN_NOT_FOUND;
    loop_come_back();
    if (!is_answered) {
        reply_failure(request, &error);
        return;
    }
    entry.entry_timeout = was_complete && eden_is_complete(folder, NULL) ? FOREVER : 0;
    fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    (void)handle;
    struct eden_error error;
    struct fuse_entry_param entry;
    if (inode_describe(inodes_of(request), id, &entry, &error))
        fuse_reply_attr(request, &entry.attr, FOREVER);
    else
        reply_failure(request, &error);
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
    const struct detour *sought =
        detours_end_search(&served->inodes.detours, fuse_req_ctx(request)->pid, id);
    struct eden_error error = {EDEN_NO_MEMORY, "out of memory"};
    struct listing *listing = malloc(sizeof *listing);
    const bool was_complete = eden_is_complete(folder, NULL);
    loop_step_away();
    const bool is_listed = listing && address_set_add(&served->listings, listing) &&
                           eden_list(folder, &listing->entries, &listing->count, &error);
    loop_come_back();
    if (!is_listed) {
        close_listing(served, listing);
        reply_failure(request, &error);
        return;
    }
    const bool is_complete = eden_is_complete(folder, &error);
    if (!is_complete)
        fuse_log(FUSE_LOG_WARNING, "%s\n", error.text);
    handle->keep_cache = was_complete && is_complete;
    handle->cache_readdir = handle->keep_cache && !sought;
    listing->sought = sought;
    listing->timeout = handle->keep_cache ? FOREVER : 0;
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

/* The id of what stands at this position of the listing, or 0 if memory has run out. */
static fuse_ino_t listed_at(struct inodes *inodes, fuse_ino_t folder, struct listing listing,
                            size_t position, const char **name)
{
    struct eden_error error;
    if (position < DOT_ENTRIES) {
        *name = position ? ".." : ".";
        return position ? inode_parent(inodes, folder) : folder;
    }
    if (position - DOT_ENTRIES == listing.count) {
        *name = listing.sought->number;
        return inode_of_detour(listing.sought);
    }
    const struct eden_entry *entry = &listing.entries[position - DOT_ENTRIES];
    *name = entry->name;
    return inode_of_listed(inodes, folder, entry->node, &error);
}

/* Returns the room that the entry needs, and adds it if it fits. */
static size_t add_entry(fuse_req_t request, char *out, size_t room, const char *name, fuse_ino_t id,
                        off_t next, bool with_attributes, double timeout)
{
    struct eden_error error;
    struct fuse_entry_param entry = {.attr = inode_identify(inodes_of(request), id)};
    if (!with_attributes)
        return fuse_add_direntry(request, out, room, name, &entry.attr, next);
    /* A file whose size takes work goes with id 0, and is looked up only if someone asks. */
    if (next > DOT_ENTRIES && eden_size_is_known(node_of(request, id)))
        inode_describe(inodes_of(request), id, &entry, &error);
    entry.entry_timeout = timeout;
    return fuse_add_direntry_plus(request, out, room, name, &entry, next);
}

static void reply_listing(fuse_req_t request, fuse_ino_t folder, size_t size, off_t offset,
                          struct listing listing, bool with_attributes)
{
    const size_t count = DOT_ENTRIES + listing.count + (listing.sought != NULL);
    char *out = malloc(size);
    bool has_memory = out != NULL;
    size_t used = 0;
    for (size_t i = (size_t)offset; has_memory && i < count; i++) {
        const char *name = NULL;
        const fuse_ino_t id = listed_at(inodes_of(request), folder, listing, i, &name);
        has_memory = id != 0;
        const size_t needed = id ? add_entry(request, out + used, size - used, name, id,
                                             (off_t)i + 1, with_attributes, listing.timeout)
                                 : 0;
        if (needed > size - used)
            break;
        used += needed;
    }
    if (has_memory)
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
    struct served_tree *served = fuse_req_userdata(request);
    struct eden_error error = {EDEN_NO_MEMORY, "out of memory"};
    struct eden_node *node = node_of(request, id);
    /* The kernel most likely still has its bytes, so it is made again only if a read comes. */
    const bool is_deferred = eden_was_discarded(node);
    loop_step_away();
    struct eden_file *file = is_deferred ? NULL : eden_file_open(node, &error);
    const bool is_open = (file || is_deferred) && push_if_first(&served->pusher, id, node, file);
    loop_come_back();
    if (!is_open) {
        eden_file_close(file);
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

static void reply_bytes(fuse_req_t request, struct eden_file *file, size_t size, off_t offset)
{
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
    loop_step_away();
    const bool is_read =
        piece && eden_file_read(file, (uint64_t)offset, piece, size, &length, &error);
    loop_come_back();
    if (is_read)
        fuse_reply_buf(request, piece, length);
    else
        reply_failure(request, &error);
    free(piece);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *handle)
{
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file = pointer_of(handle->fh);
    const bool is_own = !file;
    if (is_own) {
        loop_step_away();
        file = eden_file_open(node_of(request, id), &error);
        loop_come_back();
    }
    if (file)
        reply_bytes(request, file, size, offset);
    else
        reply_failure(request, &error);
    if (is_own)
        eden_file_close(file);
}

static void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *handle)
{
    (void)id;
    struct eden_file *file = pointer_of(handle->fh);
    pthread_rwlock_wrlock(&replying);
    pthread_rwlock_unlock(&replying);
    const bool is_read_through = file && eden_file_bytes_read(file) >= eden_file_size(file);
    /* What was pushed or read through is now in the kernel's cache. */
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
    .opendir = on_opendir,
    .readdir = on_readdir,
    .readdirplus = on_readdirplus,
    .releasedir = on_releasedir,
    .open = on_open,
    .read = on_read,
    .release = on_release,
    .statfs = on_statfs,
};
