#include "mount/detours.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct search {
    pid_t thread;
    const struct detour *sought;
    struct search *next;
};

static int compare(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct detour, serial));
}

static const struct detour *add(struct detours *detours, const struct detour *wanted)
{
    struct detour *detour = malloc(sizeof *detour);
    if (!detour)
        return NULL;
    memcpy(detour, wanted, sizeof *detour);
    detour->serial = detours->count++;
    if (tsearch(detour, &detours->root, compare))
        return detour;
    free(detour);
    return NULL;
}

const struct detour *detours_get(struct detours *detours, uint64_t parent, struct eden_node *folder,
                                 const char *number)
{
    struct detour wanted;
    memset(&wanted, 0, sizeof wanted); /* padding is compared too */
    wanted.folder = folder;
    wanted.parent = parent;
    snprintf(wanted.number, sizeof wanted.number, "%s", number);
    pthread_mutex_lock(&detours->lock);
    struct detour *const *known = tfind(&wanted, &detours->root, compare);
    const struct detour *detour = known ? *known : add(detours, &wanted);
    pthread_mutex_unlock(&detours->lock);
    return detour;
}

bool detours_begin_search(struct detours *detours, pid_t thread, const struct detour *sought)
{
    struct search *search = malloc(sizeof *search);
    if (!search)
        return false;
    pthread_mutex_lock(&detours->lock);
    *search = (struct search){thread, sought, detours->searches};
    detours->searches = search;
    pthread_mutex_unlock(&detours->lock);
    return true;
}

const struct detour *detours_end_search(struct detours *detours, pid_t thread, uint64_t parent)
{
    pthread_mutex_lock(&detours->lock);
    struct search **link = &detours->searches;
    while (*link && ((*link)->thread != thread || (*link)->sought->parent != parent))
        link = &(*link)->next;
    struct search *search = *link;
    if (search)
        *link = search->next;
    pthread_mutex_unlock(&detours->lock);
    const struct detour *sought = search ? search->sought : NULL;
    free(search);
    return sought;
}

void detours_free(struct detours *detours)
{
    while (detours->searches) {
        struct search *search = detours->searches;
        detours->searches = search->next;
        free(search);
    }
    tdestroy(detours->root, free);
}
