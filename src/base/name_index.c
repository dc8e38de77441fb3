#include "base/name_index.h"

#include "base/text.h"

#include <stdlib.h>

static const char *name_of(const void *item)
{
    return *(const char *const *)item;
}

static int compare_items(const void *a, const void *b)
{
    const char *first = *(const void *const *)a;
    const char *second = *(const void *const *)b;
    const int order = text_compare_folded(name_of(first), name_of(second));
    return order ? order : (first > second) - (first < second);
}

struct name_index name_index_new(struct arena *arena, const void *items, size_t count, size_t size)
{
    const struct name_index index = {ARENA_NEW(arena, const void *, count), count};
    for (size_t i = 0; i < count; i++)
        index.items[i] = (const char *)items + i * size;
    qsort(index.items, count, sizeof *index.items, compare_items);
    return index;
}

/* How many items sort before the name, with or without those that equal it. */
static size_t count_before(struct name_index index, const char *name, bool with_equal)
{
    size_t low = 0;
    for (size_t high = index.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = text_compare_folded(name_of(index.items[middle]), name);
        if (order < 0 || (order == 0 && with_equal))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct name_index name_index_find(struct name_index index, const char *name)
{
    const size_t first = count_before(index, name, false);
    const size_t count = count_before(index, name, true) - first;
    return (struct name_index){count ? index.items + first : NULL, count};
}

bool name_index_has_prefix(struct name_index index, const char *prefix)
{
    const size_t first = count_before(index, prefix, false);
    return first < index.count && text_starts_folded(name_of(index.items[first]), prefix);
}
