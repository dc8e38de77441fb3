#include "base/cache.h"

#include "base/span.h"

void cache_init(struct cache *cache, size_t budget)
{
    *cache = (struct cache){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .budget = budget,
                            .heap.budget = budget};
    cache->idle.older = cache->idle.newer = &cache->idle;
}

static void leave_ring(struct cache_slot *slot)
{
    slot->older->newer = slot->newer;
    slot->newer->older = slot->older;
}

static void claim(struct cache *cache, struct cache_slot *slot)
{
    if (slot->is_unclaimed)
        atomic_fetch_sub(&cache->unclaimed, slot->value->cost);
    slot->is_unclaimed = false;
}

/* Frees the value of a slot that is in no ring, with the lock released meanwhile. */
static void evict(struct cache *cache, struct cache_slot *slot)
{
    struct cache_value *value = slot->value;
    claim(cache, slot);
    slot->value = NULL;
    const size_t cost = value->cost;
    const size_t used = cache->used -= cost;
    pthread_mutex_unlock(&cache->lock);
    value->destroy(value);
    heap_note_freed(&cache->heap, cost, used);
    pthread_mutex_lock(&cache->lock);
}

/* Evicts the oldest until `budget` holds, but stops at `spared`. Unlocks the cache. */
static void trim_and_unlock(struct cache *cache, size_t budget, const struct cache_slot *spared)
{
    while (cache->used > budget && cache->idle.newer != &cache->idle &&
           cache->idle.newer != spared) {
        struct cache_slot *oldest = cache->idle.newer;
        leave_ring(oldest);
        evict(cache, oldest);
    }
    pthread_mutex_unlock(&cache->lock);
}

struct cache_value *cache_acquire(struct cache *cache, struct cache_slot *slot, cache_maker *make,
                                  void *context, struct error *error)
{
    pthread_mutex_lock(&cache->lock);
    if (slot->pins++ == 0 && slot->value)
        leave_ring(slot);
    while (slot->is_being_made)
        pthread_cond_wait(&cache->made, &cache->lock);
    struct cache_value *value = slot->value;
    if (value) {
        claim(cache, slot);
        pthread_mutex_unlock(&cache->lock);
        return value;
    }
    slot->is_being_made = true;
    pthread_mutex_unlock(&cache->lock);

    value = make(context, error);

    pthread_mutex_lock(&cache->lock);
    slot->is_being_made = false;
    slot->value = value;
    if (value)
        cache->used += value->cost;
    else
        slot->pins--;
    pthread_cond_broadcast(&cache->made);
    trim_and_unlock(cache, cache->budget, NULL);
    return value;
}

struct cache_value *cache_acquire_if_held(struct cache *cache, struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_value *value = slot->value;
    if (value && slot->pins++ == 0)
        leave_ring(slot);
    pthread_mutex_unlock(&cache->lock);
    return value;
}

void cache_release(struct cache *cache, struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    if (--slot->pins == 0) {
        slot->older = cache->idle.older;
        slot->newer = &cache->idle;
        slot->older->newer = cache->idle.older = slot;
    }
    /* The value just released stays even over budget, since a stat or a partial read is usually
     * followed by a read of the same file. */
    trim_and_unlock(cache, cache->budget, slot);
}

void cache_discard(struct cache *cache, struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    if (--slot->pins == 0)
        evict(cache, slot);
    pthread_mutex_unlock(&cache->lock);
}

void cache_forget(struct cache *cache, struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    if (slot->value && !slot->pins) {
        leave_ring(slot);
        evict(cache, slot);
    }
    pthread_mutex_unlock(&cache->lock);
}

bool cache_holds(struct cache *cache, const struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    const bool is_held = slot->value != NULL;
    pthread_mutex_unlock(&cache->lock);
    return is_held;
}

void cache_mark_unclaimed(struct cache *cache, struct cache_slot *slot)
{
    pthread_mutex_lock(&cache->lock);
    if (!slot->is_unclaimed)
        atomic_fetch_add(&cache->unclaimed, slot->value->cost);
    slot->is_unclaimed = true;
    pthread_mutex_unlock(&cache->lock);
}

size_t cache_unclaimed(const struct cache *cache)
{
    return atomic_load(&cache->unclaimed);
}

void cache_set_aside(struct cache *cache, size_t bytes)
{
    pthread_mutex_lock(&cache->lock);
    cache->used += bytes;
    trim_and_unlock(cache, cache->budget, NULL);
}

void cache_give_back(struct cache *cache, size_t bytes)
{
    pthread_mutex_lock(&cache->lock);
    cache->used -= bytes;
    pthread_mutex_unlock(&cache->lock);
}

void cache_trim(struct cache *cache, size_t bytes)
{
    pthread_mutex_lock(&cache->lock);
    trim_and_unlock(cache, bytes, NULL);
}

void cache_hold_less(struct cache *cache, size_t bytes)
{
    cache->budget = min_size(cache->budget, bytes);
}

void cache_destroy(struct cache *cache)
{
    cache_trim(cache, 0);
    pthread_cond_destroy(&cache->made);
    pthread_mutex_destroy(&cache->lock);
}
