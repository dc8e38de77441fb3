#include "tree/stored.h"

#include <stdlib.h>

struct stored_node {
    struct file file;
    struct stored *stored;
};

static void destroy_blob(struct cache_value *value)
{
    buffer_free(&((struct blob *)value)->buffer);
    free(value);
}

struct cache_value *blob_of(struct buffer *buffer, struct error *error)
{
    struct blob *blob = NULL;
    if (buffer_finish(buffer, error) && !(blob = malloc(sizeof *blob)))
        fail_memory(error);
    if (!blob) {
        buffer_free(buffer);
        return NULL;
    }
    *blob = (struct blob){{sizeof *blob + buffer->capacity, destroy_blob}, *buffer};
    return &blob->value;
}

bool blob_open(struct cache *cache, struct cache_slot *slot, cache_maker *make, void *context,
               struct content *content, struct error *error)
{
    const struct blob *blob = (const struct blob *)cache_acquire(cache, slot, make, context, error);
    if (blob)
        *content = (struct content){.bytes = buffer_span(&blob->buffer), .pin = slot};
    return blob != NULL;
}

static struct cache_value *load(void *context, struct error *error)
{
    const struct source *origin = ((const struct stored *)context)->origin;
    struct buffer buffer = {0};
    if (!source_check_size(origin, error))
        return NULL;
    uint8_t *bytes = buffer_extend(&buffer, (size_t)origin->size);
    if (bytes && !source_read_all(origin, bytes, error)) {
        buffer_free(&buffer);
        return NULL;
    }
    return blob_of(&buffer, error);
}

static bool check_intact(const struct stored *stored, struct error *error)
{
    if (stored->problem)
        *error = *stored->problem;
    return !stored->problem;
}

bool stored_hold(struct stored *stored, struct content *content, struct error *error)
{
    return check_intact(stored, error) &&
           blob_open(stored->cache, &stored->slot, load, stored, content, error);
}

static bool read_stored(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    /* Only the slot changes, and that under the cache's lock. */
    struct stored *stored = (struct stored *)source;
    if (!stored->origin->unpack)
        return source_read(stored->origin, at, out, length, error);
    struct content content;
    if (!stored_hold(stored, &content, error))
        return false;
    memcpy(out, content.bytes.data + at, length);
    cache_release(stored->cache, content.pin);
    return true;
}

struct stored *stored_new(struct folder *folder, const struct source *origin,
                          const struct error *problem)
{
    struct stored *stored = ARENA_NEW(&folder->arena, struct stored, 1);
    *stored = (struct stored){.source = {.size = origin->size, .read = read_stored},
                              .origin = origin,
                              .problem = problem,
                              .cache = &folder->node.tree->cache,
                              .next = folder->stored,
                              .folder = folder};
    folder->stored = stored;
    return stored;
}

static bool open_stored(struct file *file, struct content *content, struct error *error)
{
    struct stored *stored = ((struct stored_node *)file)->stored;
    if (stored->origin->unpack)
        return stored_hold(stored, content, error);
    *content = (struct content){.stream = stored->origin};
    return check_intact(stored, error);
}

bool stored_contains(struct stored *stored, const uint8_t *byte)
{
    const struct blob *blob =
        (const struct blob *)cache_acquire_if_held(stored->cache, &stored->slot);
    if (!blob)
        return false;
    const bool is_inside = (uintptr_t)byte - (uintptr_t)blob->buffer.data < blob->buffer.size;
    cache_release(stored->cache, &stored->slot);
    return is_inside;
}

struct stored *stored_of_node(const struct eden_node *node)
{
    return ((const struct file *)node)->open == open_stored
               ? ((const struct stored_node *)node)->stored
               : NULL;
}

struct eden_node *stored_file_of(struct folder *parent, enum eden_type type, struct stored *stored)
{
    struct stored_node *node =
        file_new(parent, sizeof *node, type, stored->source.size, open_stored);
    node->stored = stored;
    node->file.slot = stored->origin->unpack && !stored->problem ? &stored->slot : NULL;
    return &node->file.node;
}

struct eden_node *stored_file(struct folder *parent, enum eden_type type,
                              const struct source *source)
{
    return stored_file_of(parent, type, stored_new(parent, source, NULL));
}
