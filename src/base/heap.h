/*
 * Gives freed memory back to the system once the process has outgrown the cache's budget.
 *
 * free() keeps the holes between live blocks, and a large value fits none of them, so the heap
 * would grow to twice the budget. Within the budget the holes are kept, since fresh pages cost
 * more than decoding does.
 */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdatomic.h>
#include <stddef.h>

/* Call between allocating a block that may be large and filling it. If the heap grew for it, one
 * call maps the new pages, which is faster than a fault for each. */
void heap_note_allocated(void *block, size_t size);

/* All zero but for the budget to begin with. Any thread may use it. */
struct heap_watch {
    size_t budget;
    atomic_size_t freed; /* since the last look */
    atomic_size_t other; /* resident bytes that are neither in the cache nor free */
};

/* Call after freeing a value. `used` is what the cache still holds. */
void heap_note_freed(struct heap_watch *watch, size_t bytes, size_t used);

#endif
