#include "mount/address_set.h"

#include <search.h>
#include <stdint.h>

static int compare(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

bool address_set_add(struct address_set *set, const void *address)
{
    pthread_mutex_lock(&set->lock);
    const bool done = tsearch(address, &set->root, compare) != NULL;
    pthread_mutex_unlock(&set->lock);
    return done;
}

bool address_set_has(struct address_set *set, const void *address)
{
    pthread_mutex_lock(&set->lock);
    const bool is_known = tfind(address, &set->root, compare) != NULL;
    pthread_mutex_unlock(&set->lock);
    return is_known;
}

void address_set_remove(struct address_set *set, const void *address)
{
    pthread_mutex_lock(&set->lock);
    tdelete(address, &set->root, compare);
    pthread_mutex_unlock(&set->lock);
}

static void leave(void *address)
{
    (void)address;
}

void address_set_free(struct address_set *set, void (*release)(void *address))
{
    tdestroy(set->root, release ? release : leave);
}
