/* Finds items by name, ignoring ASCII case, in logarithmic time. */
#ifndef BASE_NAME_INDEX_H
#define BASE_NAME_INDEX_H

#include "base/arena.h"

struct name_index {
    const void **items; /* by folded name, then in their own order */
    size_t count;
};

/* Each item is a struct of `size` bytes whose first member is its name. They must not move. */
struct name_index name_index_new(struct arena *arena, const void *items, size_t count, size_t size);

/* The part of the index that has this name. */
struct name_index name_index_find(struct name_index index, const char *name);

bool name_index_has_prefix(struct name_index index, const char *prefix);

#endif
