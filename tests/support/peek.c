#include "support/peek.h"

#include "tree/work_ahead.h"

#include <unistd.h>

bool peek_is_listed(const struct eden_node *folder)
{
    return atomic_load(&((const struct folder *)folder)->is_filled);
}

bool peek_is_ready(const struct eden_node *folder, const char *name)
{
    return peek_is_listed(folder) &&
           cache_holds(
               &folder->tree->cache,
               ((const struct file *)folder_find((const struct folder *)folder, name))->slot);
}

size_t peek_waiting_bytes(const struct eden_tree *tree)
{
    return cache_unclaimed(&tree->cache);
}

size_t peek_settle(struct eden_tree *tree)
{
    return work_ahead_settle(tree->work_ahead);
}

void peek_occupy_cores(struct eden_tree *tree, bool is_occupied)
{
    for (int i = 0; i < CPU_SETSIZE; i++)
        if (is_occupied)
            work_ahead_yield(tree->work_ahead, &tree->top.node);
        else
            work_ahead_resume(tree->work_ahead, NOT_BEGUN);
}

void peek_hold(struct eden_node *folder, bool is_held)
{
    (is_held ? pthread_mutex_lock : pthread_mutex_unlock)(&((struct folder *)folder)->lock);
}

void peek_wait_for(struct eden_node *folder, bool is_waiting)
{
    struct work_ahead *ahead = folder->tree->work_ahead;
    if (!is_waiting)
        work_ahead_resume(ahead, BEGUN);
    while (is_waiting && work_ahead_yield(ahead, folder) != BEGUN) {
        work_ahead_resume(ahead, NOT_BEGUN);
        usleep(1000);
    }
}
