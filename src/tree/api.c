/* The public API over the tree. */
#include "base/limits.h"
#include "base/text.h"
#include "tree/tree.h"

#include <stdio.h>
#include <stdlib.h>

/* Returns NULL, for the caller to return. */
static void *refuse(struct eden_error *error, enum eden_status status, const char *text)
{
    if (error) {
        error->status = status;
        snprintf(error->text, sizeof error->text, "%s", text);
        text_make_printable(error->text);
    }
    return NULL;
}

static void *pass_on(struct eden_error *error, const struct error *inner)
{
    static const enum eden_status statuses[] = {
        [CAUSE_SYSTEM] = EDEN_SYSTEM,       [CAUSE_MEMORY] = EDEN_NO_MEMORY,
        [CAUSE_FOREIGN] = EDEN_UNSUPPORTED, [CAUSE_CRC] = EDEN_DAMAGED,
        [CAUSE_TRUNCATED] = EDEN_DAMAGED,   [CAUSE_MALFORMED] = EDEN_DAMAGED,
        [CAUSE_VERSION] = EDEN_UNSUPPORTED, [CAUSE_UNRESOLVED] = EDEN_UNSUPPORTED,
        [CAUSE_MISSING] = EDEN_DAMAGED,     [CAUSE_SKIPPED] = EDEN_UNSUPPORTED,
        [CAUSE_LIMIT] = EDEN_UNSUPPORTED,
    };
    return refuse(error, statuses[inner->cause], inner->text);
}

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

struct eden_tree *eden_open(const char *path, const char *options, struct eden_error *error)
{
    struct options parsed;
    struct error inner;
    if (!options_parse(options, &parsed, &inner))
        return refuse(error, EDEN_BAD_OPTION, inner.text);
    struct eden_tree *tree = tree_open(path, &parsed, &inner);
    return tree ? tree : pass_on(error, &inner);
}

bool eden_prepare_mount(struct eden_tree *tree, const char *mountpoint, bool shared,
                        struct eden_error *error)
{
    struct error inner;
    tree->host.confined = shared;
    return !mountpoint || host_cover(&tree->host, mountpoint, &inner) || pass_on(error, &inner);
}

void eden_close(struct eden_tree *tree)
{
    if (!tree)
        return;
    read_ahead_stop(&tree->read_ahead);
    for (struct eden_file *file = tree->open_files, *next = NULL; file; file = next) {
        next = file->next;
        eden_file_close(file);
    }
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
        if (host_file_is(tree->parts.items[i].file, device, inode))
            return true;
    return tree->host.status.st_dev == device && tree->host.status.st_ino == inode;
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

struct eden_node *eden_archive_file(const struct eden_node *folder)
{
    return folder->type == EDEN_FOLDER ? ((const struct folder *)folder)->archive_file : NULL;
}

const char *eden_alias_target(const struct eden_node *node)
{
    return node->type == EDEN_ALIAS ? ((const struct alias *)node)->target : NULL;
}

bool eden_may_hold(const struct eden_node *folder, const char *extension)
{
    if (folder->type != EDEN_FOLDER)
        return false;
    const char *known = ((const struct folder *)folder)->extensions;
    for (const char *next = known; next && *next; next = strchr(next, ' ') + 1)
        if (text_starts_folded(next, extension) && next[strlen(extension)] == ' ')
            return true;
    return !known;
}

static struct folder *filled_folder(struct eden_node *node, struct eden_error *error)
{
    struct error inner;
    if (node->type != EDEN_FOLDER)
        return refuse(error, EDEN_WRONG_TYPE, "not a folder");
    return folder_ensure_filled((struct folder *)node, &inner) ? (struct folder *)node
                                                               : pass_on(error, &inner);
}

bool eden_list(struct eden_node *folder, const struct eden_entry **entries, size_t *count,
               struct eden_error *error)
{
    const struct folder *filled = filled_folder(folder, error);
    *entries = filled ? filled->entries : NULL;
    *count = filled ? filled->count : 0;
    return filled != NULL;
}

struct eden_node *eden_lookup(struct eden_node *folder, const char *name, struct eden_error *error)
{
    const struct folder *filled = filled_folder(folder, error);
    struct eden_node *node = filled ? folder_find(filled, name) : NULL;
    return node || !filled ? node : refuse(error, EDEN_NOT_FOUND, "no such file or folder");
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

bool eden_stat(struct eden_node *node, uint64_t *size, struct eden_error *error)
{
    if (!eden_size_is_known(node))
        eden_file_close(eden_file_open(node, error));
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
        return refuse(error, EDEN_WRONG_TYPE, "not a file");
    struct eden_tree *tree = node->tree;
    struct file *opened = (struct file *)node;
    struct error inner;
    struct eden_file *file = malloc(sizeof *file);
    if (!file)
        fail_memory(&inner);
    if (!file || !opened->open(opened, &file->content, &inner)) {
        free(file);
        return pass_on(error, &inner);
    }
    atomic_store(&opened->size, eden_file_size(file));
    file->node = opened;
    atomic_init(&file->bytes_read, 0);
    file->link = &tree->open_files;
    pthread_mutex_lock(&tree->lock);
    file->next = tree->open_files;
    if (file->next)
        file->next->link = &file->next;
    tree->open_files = file;
    pthread_mutex_unlock(&tree->lock);
    return file;
}

uint64_t eden_file_size(const struct eden_file *file)
{
    return file->content.stream ? file->content.stream->size : file->content.bytes.size;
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
        return pass_on(error, &inner);
    *got = part.size;
    atomic_fetch_add(&file->bytes_read, part.size);
    return true;
}

static void close_file(struct eden_file *file, void (*release)(struct cache *, struct cache_slot *))
{
    struct eden_tree *tree = file->node->node.tree;
    pthread_mutex_lock(&tree->lock);
    *file->link = file->next;
    if (file->next)
        file->next->link = file->link;
    pthread_mutex_unlock(&tree->lock);
    if (file->content.pin)
        release(&tree->cache, file->content.pin);
    free(file);
}

void eden_file_close(struct eden_file *file)
{
    if (file)
        close_file(file, cache_release);
}

void eden_file_discard(struct eden_file *file)
{
    if (!file)
        return;
    /* Only what is made for this file alone goes: raw bytes and sound indexes serve other files
     * too. */
    const bool is_own = file->node->node.type != EDEN_STORED && !file->content.stream;
    atomic_store(&file->node->is_delivered, true);
    close_file(file, is_own ? cache_discard : cache_release);
}

void eden_read_ahead(struct eden_node *folder)
{
    if (folder->type == EDEN_FOLDER)
        read_ahead_follow(&folder->tree->read_ahead, (struct folder *)folder);
}
