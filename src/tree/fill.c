#include "tree/fill.h"

#include "base/limits.h"
#include "tree/problem.h"

struct filling {
    struct folder *folder;
    const struct error *failure; /* of the first attempt */
};

static bool fill_job(struct arena *arena, void *context, struct error *error)
{
    const struct filling *filling = context;
    struct folder *folder = filling->folder;
    /* A failed attempt's memory is not freed, since the cache may point to slots in it. */
    folder->count = folder->name_count = folder->name_capacity = 0;
    arena->bytes = 0;
    if (filling->failure) {
        problem_add(folder, "error.txt", folder->place, filling->failure);
        return true;
    }
    if (atomic_load(&folder->node.tree->node_count) > LIMIT_NODES)
        arena_over_limit(arena, "entries in the whole tree", LIMIT_NODES);
    if (folder->depth > LIMIT_FOLDER_DEPTH)
        arena_over_limit(arena, "folders within folders", LIMIT_FOLDER_DEPTH);
    if (folder->archive_depth > LIMIT_ARCHIVE_DEPTH)
        arena_over_limit(arena, "archives within archives", LIMIT_ARCHIVE_DEPTH);
    return folder->fill(folder, error);
}

static void enlist(struct folder *folder)
{
    struct eden_tree *tree = folder->node.tree;
    pthread_mutex_lock(&tree->lock);
    folder->next_filled = tree->filled;
    tree->filled = folder;
    pthread_mutex_unlock(&tree->lock);
    folder->is_enlisted = true;
}

bool folder_ensure_filled(struct folder *folder, struct error *error)
{
    if (atomic_load(&folder->is_filled))
        return true;
    pthread_mutex_lock(&folder->lock);
    if (!folder->is_enlisted)
        enlist(folder);
    bool done = atomic_load(&folder->is_filled) ||
                arena_run(&folder->arena, fill_job, &(struct filling){folder, NULL}, error);
    if (!done && !error_is_transient(error)) {
        const struct error failure = *error;
        done = arena_run(&folder->arena, fill_job, &(struct filling){folder, &failure}, error);
    }
    atomic_store(&folder->is_filled, done);
    pthread_mutex_unlock(&folder->lock);
    return done;
}
