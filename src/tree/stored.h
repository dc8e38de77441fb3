/* Bytes in the cache, and the files that serve a source as it is. */
#ifndef TREE_STORED_H
#define TREE_STORED_H

#include "tree/node.h"

/* A cache value that is just bytes. */
struct blob {
    struct cache_value value;
    struct buffer buffer;
};

/* Takes ownership of the buffer, even on failure. */
struct cache_value *blob_of(struct buffer *buffer, struct error *error);

/* Opens a slot whose values are blobs. */
bool blob_open(struct cache *cache, struct cache_slot *slot, cache_maker *make, void *context,
               struct content *content, struct error *error);

/* A source that can also be held whole in the cache. One that is packed is only ever read from
 * there. */
struct stored {
    struct source source;
    const struct source *origin;
    const struct error *problem; /* damage that the index already shows, or NULL */
    struct cache *cache;
    struct cache_slot slot;
    struct stored *next; /* of the same folder */
    /* For repacking: where it lies. `name` is its file's in `folder`, and NULL for a sub-block. */
    const struct folder *folder;
    const char *name;
    uint64_t place;
    bool is_editable;
};

struct stored *stored_new(struct folder *folder, const struct source *origin,
                          const struct error *problem);

/* Loads all the bytes into the cache, pinned by `content->pin`. */
bool stored_hold(struct stored *stored, struct content *content, struct error *error);

/* Whether this byte is one of those that are now held. */
bool stored_contains(struct stored *stored, const uint8_t *byte);

/* NULL for a file of another kind. */
struct stored *stored_of_node(const struct eden_node *node);

struct eden_node *stored_file(struct folder *parent, enum eden_type type,
                              const struct source *source);
struct eden_node *stored_file_of(struct folder *parent, enum eden_type type, struct stored *stored);

#endif
