/*
 * An LRU cache with a byte budget. Each cacheable thing owns a slot, so there are no keys.
 *
 * A value is made outside the lock, once however many threads ask, and stays while it is pinned.
 * The budget bounds what is not pinned.
 */
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include "base/error.h"
#include "base/heap.h"

#include <pthread.h>
#include <stddef.h>

/* Embedded first in a value. `destroy` runs without the lock, and may release other slots. */
struct cache_value {
    size_t cost;
    void (*destroy)(struct cache_value *value);
};

/* All zero is an empty slot. Its fields belong to the cache's lock. */
struct cache_slot {
    struct cache_value *value;
    unsigned pins;
    bool is_being_made, is_unclaimed;
    struct cache_slot *older, *newer;
};

struct cache {
    pthread_mutex_t lock;
    pthread_cond_t made;
    size_t budget, used;
    atomic_size_t unclaimed;
    struct heap_watch heap;
    struct cache_slot idle; /* the ends of the ring of slots that are full and not pinned */
};

typedef struct cache_value *cache_maker(void *context, struct error *error);

void cache_init(struct cache *cache, size_t budget);

/* The slot's value, pinned until cache_release(); or NULL. A maker may acquire other slots. */
struct cache_value *cache_acquire(struct cache *cache, struct cache_slot *slot, cache_maker *make,
                                  void *context, struct error *error);
/* The same, but NULL unless the value is already there. */
struct cache_value *cache_acquire_if_held(struct cache *cache, struct cache_slot *slot);
void cache_release(struct cache *cache, struct cache_slot *slot);

/* Releases, and frees the value at once unless it is pinned elsewhere. */
void cache_discard(struct cache *cache, struct cache_slot *slot);

/* Frees any value of a slot, unless it is pinned. */
void cache_forget(struct cache *cache, struct cache_slot *slot);

/* Whether acquiring it would take no work. */
bool cache_holds(struct cache *cache, const struct cache_slot *slot);

/* For a pinned value that was made on a guess. It counts as unclaimed until it is next acquired, or
 * is evicted. */
void cache_mark_unclaimed(struct cache *cache, struct cache_slot *slot);
size_t cache_unclaimed(const struct cache *cache);

/* Counts memory that is in use elsewhere against the budget, until it is given back. */
void cache_set_aside(struct cache *cache, size_t bytes);
void cache_give_back(struct cache *cache, size_t bytes);

/* Evicts the oldest until no more than `bytes` are held, or all that is left is pinned. */
void cache_trim(struct cache *cache, size_t bytes);

/* Before any other thread uses it. The process may still take the first budget, so memory that is
 * freed is kept for reuse. */
void cache_hold_less(struct cache *cache, size_t bytes);

/* No slot may still be pinned, other than by a value. */
void cache_destroy(struct cache *cache);

#endif
