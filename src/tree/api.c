/* The public API, except for eden_open(), which is in folders/root.c. */
#include "base/limits.h"
#include "thread/thread.h"
#include "tree/api_error.h"
#include "tree/file.h"
#include "tree/fill.h"
#include "tree/tree.h"
#include "tree/work_ahead.h"

#include <stdio.h>

static bool is_file(const struct eden_node *node)
{
    return node->type != EDEN_FOLDER && node->type != EDEN_ALIAS;
}

const char *eden_version(void)
{
    return EDEN_VERSION;
}

bool eden_is_option(const char *option)
{
    return options_know(option);
}

bool eden_prepare_mount(struct eden_tree *tree, const char *mountpoint, bool shared,
                        struct eden_error *error)
{
    struct error inner;
    tree->host.confined = shared;
    spill_anchor(&tree->unpacker.spill);
    return !mountpoint || host_cover(&tree->host, mountpoint, &inner) || api_fail(error, &inner);
}

void eden_close(struct eden_tree *tree)
{
    if (tree)
        tree_close(tree);
}

struct eden_node *eden_root(struct eden_tree *tree)
{
    return &tree->root->node;
}

int64_t eden_time(const struct eden_tree *tree)
{
    return tree->host.status.st_mtim.tv_sec;
}

bool eden_is_source(const struct eden_tree *tree, uint64_t device, uint64_t inode)
{
    for (size_t i = 0; i < tree->parts.count; i++)
        if (tree->parts.items[i].identity.device == device &&
            tree->parts.items[i].identity.inode == inode)
            return true;
    return tree->host.status.st_dev == device && tree->host.status.st_ino == inode;
}

bool eden_host_identity(const struct eden_node *node, uint64_t *device, uint64_t *inode)
{
    *device = node->identity.device;
    *inode = node->identity.inode;
    return *device || *inode;
}

bool eden_is_private(const struct eden_node *node)
{
    return node->is_private;
}

enum eden_type eden_type(const struct eden_node *node)
{
    return node->type;
}

uint64_t eden_id(const struct eden_node *node)
{
    return node->id;
}

struct eden_node *eden_parent(const struct eden_node *folder)
{
    return folder->type == EDEN_FOLDER ? &((const struct folder *)folder)->parent->node : NULL;
}

struct eden_node *eden_owner(const struct eden_node *file)
{
    return is_file(file) ? &((const struct file *)file)->owner->node : NULL;
}

struct eden_node *eden_layout_file(const struct eden_node *folder, bool with_columns)
{
    return folder->type == EDEN_FOLDER
               ? folder_latest((const struct folder *)folder)->layout_files[with_columns]
               : NULL;
}

struct eden_node *eden_archive_file(const struct eden_node *folder)
{
    return folder->type == EDEN_FOLDER ? folder_latest((const struct folder *)folder)->archive_file
                                       : NULL;
}

const char *eden_alias_target(const struct eden_node *node)
{
    return node->type == EDEN_ALIAS ? ((const struct alias *)node)->target : NULL;
}

bool eden_may_hold(const struct eden_node *folder, const char *extension)
{
    if (folder->type != EDEN_FOLDER)
        return false;
    const struct folder *asked = (const struct folder *)folder;
    return !asked->may_hold || asked->may_hold(asked, extension);
}

static struct folder *filled_folder(struct eden_node *node, struct eden_error *error)
{
    struct error inner;
    if (node->type != EDEN_FOLDER)
        return api_refuse(error, EDEN_WRONG_TYPE, "not a folder");
    struct work_ahead *ahead = node->tree->work_ahead;
    struct folder *asked = (struct folder *)node;
    const enum readiness readiness =
        atomic_load(&asked->is_filled) ? READY : work_ahead_yield(ahead, node);
    /* Only a resource's folder shows a sweep: file managers list all blocks, to count what is in
     * them. */
    if (asked->may_hold)
        work_ahead_note(ahead, (struct sighting){asked, KIND_OF_LISTING, LISTING_BYTES, readiness});
    struct folder *folder = folder_refresh(asked, &inner);
    work_ahead_resume(ahead, readiness);
    return folder ? folder : api_fail(error, &inner);
}

bool eden_list(struct eden_node *folder, const struct eden_entry **entries, size_t *count,
               struct eden_error *error)
{
    const struct folder *filled = filled_folder(folder, error);
    *entries = filled ? filled->entries : NULL;
    *count = filled ? filled->count : 0;
    return filled != NULL;
}

/* NULL unless it is a folder that has been filled. */
static const struct folder *last_listing(const struct eden_node *node)
{
    const struct folder *folder = (const struct folder *)node;
    return node->type == EDEN_FOLDER && atomic_load(&folder->is_filled) ? folder_latest(folder)
                                                                        : NULL;
}

bool eden_is_complete(const struct eden_node *folder, struct eden_error *error)
{
    const struct folder *filled = last_listing(folder);
    return !filled || !filled->gap || api_fail(error, filled->gap);
}

struct eden_node *eden_lookup(struct eden_node *folder, const char *name, struct eden_error *error)
{
    const struct folder *filled = last_listing(folder);
    struct eden_node *node = filled ? folder_find(filled, name) : NULL;
    if (!filled || (filled->gap && (!node || node->is_gap))) {
        filled = filled_folder(folder, error);
        node = filled ? folder_find(filled, name) : NULL;
    }
    return node || !filled ? node : api_refuse(error, EDEN_NOT_FOUND, "no such file or folder");
}

struct eden_node *eden_find(struct eden_tree *tree, const char *path, struct eden_error *error)
{
    struct eden_node *node = eden_root(tree);
    for (path += strspn(path, "/"); node && *path; path += strspn(path, "/")) {
        char name[LIMIT_NAME_BYTES + 2];
        const size_t length = strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", (int)min_size(length, sizeof name), path);
        path += length;
        struct eden_node *const folder = node;
        if (folder->type == EDEN_FOLDER && strcmp(name, "..") == 0)
            node = eden_parent(folder);
        else if (strcmp(name, ".") != 0)
            node = eden_lookup(folder, name, error);
        if (node && node->type == EDEN_ALIAS)
            node = eden_lookup(folder, eden_alias_target(node), error);
    }
    return node;
}

bool eden_size_is_known(const struct eden_node *node)
{
    return !is_file(node) || atomic_load(&((const struct file *)node)->size) != SIZE_UNKNOWN;
}

static void note_taken(const struct eden_file *file)
{
    const struct file *node = file->node;
    work_ahead_note(node->node.tree->work_ahead,
                    (struct sighting){node->owner, node->kind,
                                      node->slot ? file->content.bytes.size : 0, file->readiness});
}

bool eden_stat(struct eden_node *node, uint64_t *size, struct eden_error *error)
{
    struct eden_file *file = eden_size_is_known(node) ? NULL : eden_file_open(node, error);
    if (file) {
        note_taken(file);
        file_close(file);
    }
    if (!eden_size_is_known(node))
        return false;
    *size = is_file(node)              ? atomic_load(&((struct file *)node)->size)
            : node->type == EDEN_ALIAS ? strlen(eden_alias_target(node))
                                       : 0;
    return true;
}

struct eden_file *eden_file_open(struct eden_node *node, struct eden_error *error)
{
    if (!is_file(node))
        return api_refuse(error, EDEN_WRONG_TYPE, "not a file");
    struct error inner;
    struct file *asked = (struct file *)node;
    const enum readiness readiness = !asked->slot || cache_holds(&node->tree->cache, asked->slot)
                                         ? READY
                                         : work_ahead_yield(node->tree->work_ahead, node);
    struct eden_file *file = file_open(asked, &inner);
    work_ahead_resume(node->tree->work_ahead, readiness);
    if (file)
        file->readiness = readiness;
    return file ? file : api_fail(error, &inner);
}

uint64_t eden_file_size(const struct eden_file *file)
{
    return file_size(file);
}

const void *eden_file_view(struct eden_file *file, uint64_t offset, size_t length, size_t *got)
{
    const struct span part = span_slice(file->content.bytes, offset, length);
    *got = part.size;
    atomic_fetch_add(&file->bytes_read, part.size);
    return part.data;
}

uint64_t eden_file_bytes_read(const struct eden_file *file)
{
    return atomic_load(&file->bytes_read);
}

bool eden_file_read(struct eden_file *file, uint64_t offset, void *buffer, size_t length,
                    size_t *got, struct eden_error *error)
{
    struct span part = span_slice(file->content.bytes, offset, length);
    struct error inner;
    *got = 0;
    if (part.size)
        memcpy(buffer, part.data, part.size);
    if (file->content.stream &&
        !source_peek(file->content.stream, offset, buffer, length, &part, &inner))
        return api_fail(error, &inner);
    *got = part.size;
    atomic_fetch_add(&file->bytes_read, part.size);
    return true;
}

void eden_file_close(struct eden_file *file)
{
    if (file)
        file_close(file);
}

void eden_file_discard(struct eden_file *file)
{
    if (!file)
        return;
    note_taken(file);
    file_discard(file);
}

bool eden_was_discarded(const struct eden_node *node)
{
    return is_file(node) && atomic_load(&((const struct file *)node)->is_delivered);
}

void eden_expect_one_pass(struct eden_tree *tree)
{
    enum { BYTES_A_CORE = 16 << 20 };
    if (!tree->options.is_cache_given)
        cache_hold_less(&tree->cache, (size_t)core_count() * BYTES_A_CORE);
}

void eden_work_ahead(struct eden_tree *tree)
{
    work_ahead_enable(tree->work_ahead);
}

void eden_read_ahead(struct eden_node *folder)
{
    if (folder->type == EDEN_FOLDER)
        work_ahead_follow(folder->tree->work_ahead, (struct folder *)folder);
}
