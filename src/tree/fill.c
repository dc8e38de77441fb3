#include "tree/fill.h"

#include "base/limits.h"
#include "tree/problem.h"
#include "tree/stored.h"

#include <stdlib.h>

struct filling {
    struct folder *folder;
    const struct error *failure; /* of the first attempt */
};

/* Undoes a filling that nobody has seen. */
static void empty(struct folder *folder)
{
    struct eden_tree *tree = folder->node.tree;
    folder->count = folder->name_count = folder->name_capacity = folder->gap_count = 0;
    folder->archive_file = folder->layout_files[0] = folder->layout_files[1] = NULL;
    folder->gap = NULL;
    folder->unlisted_count = 0;
    folder->folded = folder->folded_unlisted = (struct name_index){0};
    atomic_fetch_sub(&tree->node_count, folder->node_count);
    folder->node_count = 0;
    folder->arena.bytes = 0;
    if (!folder->is_repeatable)
        return;
    for (; folder->stored; folder->stored = folder->stored->next)
        cache_forget(&tree->cache, &folder->stored->slot);
    arena_free(&folder->arena);
}

static bool add_entries(struct arena *arena, const struct filling *filling, struct error *error)
{
    struct folder *folder = filling->folder;
    folder->has_failed = filling->failure != NULL;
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

static bool fill_job(struct arena *arena, void *context, struct error *error)
{
    const struct filling *filling = context;
    struct folder *folder = filling->folder;
    if (!add_entries(arena, filling, error))
        return false;
    for (size_t i = 0; i < folder->count; i++)
        if (folder->entries[i].node->type == EDEN_FOLDER)
            ((struct folder *)folder->entries[i].node)->position = i;
    if (folder->count)
        folder->folded =
            name_index_new(arena, folder->entries, folder->count, sizeof *folder->entries);
    if (folder->unlisted_count)
        folder->folded_unlisted = name_index_new(arena, folder->unlisted, folder->unlisted_count,
                                                 sizeof *folder->unlisted);
    return true;
}

static bool attempt(struct folder *folder, const struct error *failure, struct error *error)
{
    const bool done =
        arena_run(&folder->arena, fill_job, &(struct filling){folder, failure}, error);
    if (!done)
        empty(folder);
    return done;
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
    bool done = atomic_load(&folder->is_filled) || attempt(folder, NULL, error);
    if (!done && !error_is_transient(error)) {
        const struct error failure = *error;
        done = attempt(folder, &failure, error);
    }
    atomic_store(&folder->is_filled, done);
    pthread_mutex_unlock(&folder->lock);
    return done;
}

struct folder *folder_latest(const struct folder *folder)
{
    while (atomic_load(&folder->successor))
        folder = atomic_load(&folder->successor);
    return (struct folder *)folder;
}

/* Keeps the attempt only if it has fewer gaps, so that a lasting error takes no more memory. */
static void try_successor(struct folder *folder)
{
    struct folder *next = calloc(1, folder->size);
    if (!next)
        return;
    memcpy(next, folder, offsetof(struct folder, archive_file));
    memcpy(next + 1, folder + 1, folder->size - sizeof *folder);
    next->original = folder->original ? folder->original : folder;
    next->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    struct error error;
    if (attempt(next, NULL, &error) && next->gap_count < folder->gap_count) {
        atomic_store(&next->is_filled, true);
        enlist(next);
        atomic_store(&folder->successor, next);
    } else {
        empty(next);
        free(next);
    }
}

struct folder *folder_refresh(struct folder *folder, struct error *error)
{
    const bool was_filled = atomic_load(&folder->is_filled);
    if (!folder_ensure_filled(folder, error))
        return NULL;
    folder = folder_latest(folder);
    if (was_filled && folder->gap_count) {
        pthread_mutex_lock(&folder->lock);
        if (!atomic_load(&folder->successor))
            try_successor(folder);
        pthread_mutex_unlock(&folder->lock);
    }
    return folder_latest(folder);
}

struct folder *folder_refresh_whole(struct folder *folder, struct error *error)
{
    folder = folder_refresh(folder, error);
    if (!folder || !folder->gap)
        return folder;
    *error = *folder->gap;
    return NULL;
}
