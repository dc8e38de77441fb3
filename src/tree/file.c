#include "tree/file.h"

#include <stdlib.h>

struct eden_file *file_open(struct file *node, struct error *error)
{
    struct eden_tree *tree = node->node.tree;
    struct eden_file *file = malloc(sizeof *file);
    if (!file)
        fail_memory(error);
    if (!file || !node->open(node, &file->content, error)) {
        free(file);
        return NULL;
    }
    atomic_store(&node->size, file_size(file));
    file->node = node;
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

uint64_t file_size(const struct eden_file *file)
{
    return file->content.stream ? file->content.stream->size : file->content.bytes.size;
}

bool file_matches(const struct eden_file *file, const struct source *bytes, bool *is_same,
                  struct error *error)
{
    enum { PIECE_BYTES = 64 << 10 };
    uint8_t theirs[PIECE_BYTES];
    uint8_t streamed[PIECE_BYTES];
    const struct content *content = &file->content;
    uint64_t at = 0;
    *is_same = false;
    if (file_size(file) != bytes->size)
        return true;
    for (; at < bytes->size; at += PIECE_BYTES) {
        const size_t length = min_size(bytes->size - at, PIECE_BYTES);
        if (!source_read(bytes, at, theirs, length, error) ||
            (content->stream && !source_read(content->stream, at, streamed, length, error)))
            return false;
        if (memcmp(theirs, content->stream ? streamed : content->bytes.data + at, length) != 0)
            return true;
    }
    *is_same = true;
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

void file_close(struct eden_file *file)
{
    close_file(file, cache_release);
}

void file_discard(struct eden_file *file)
{
    /* Raw bytes, and the decoded asset behind a stream, serve other files too and so stay. */
    const bool is_shared = file->node->node.type == EDEN_STORED || file->content.stream;
    atomic_store(&file->node->is_delivered, true);
    close_file(file, is_shared ? cache_release : cache_discard);
}
