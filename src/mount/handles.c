#include "mount/handles.h"

#include <search.h>
#include <time.h>

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

struct handles handles_new(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (struct handles){PTHREAD_MUTEX_INITIALIZER, NULL, (uint32_t)(now.tv_sec ^ now.tv_nsec)};
}

bool handles_add(struct handles *handles, const void *node)
{
    pthread_mutex_lock(&handles->lock);
    const bool done = tsearch(node, &handles->root, compare_addresses) != NULL;
    pthread_mutex_unlock(&handles->lock);
    return done;
}

bool handles_have(struct handles *handles, const void *node)
{
    pthread_mutex_lock(&handles->lock);
    const bool is_known = tfind(node, &handles->root, compare_addresses) != NULL;
    pthread_mutex_unlock(&handles->lock);
    return is_known;
}

static void leave_node(void *node)
{
    (void)node;
}

void handles_free(struct handles *handles)
{
    tdestroy(handles->root, leave_node);
}
