#include "tree/tree.h"

#include "tree/file.h"
#include "tree/work_ahead.h"

#include <stdlib.h>

static bool prepare_job(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct eden_tree *tree = context;
    tree->work_ahead = work_ahead_new(arena, &tree->cache);
    return true;
}

struct eden_tree *tree_new(const struct options *options, struct error *error)
{
    struct eden_tree *tree = calloc(1, sizeof *tree);
    if (!tree) {
        fail_memory(error);
        return NULL;
    }
    tree->options = *options;
    tree->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    tree->top.node.tree = tree;
    host_init(&tree->host);
    unpacker_init(&tree->unpacker, options->checks_first);
    cache_init(&tree->cache, options->cache_bytes);
    if (arena_run(&tree->top.arena, prepare_job, tree, error))
        return tree;
    tree_close(tree);
    return NULL;
}

void tree_close(struct eden_tree *tree)
{
    if (tree->work_ahead)
        work_ahead_stop(tree->work_ahead);
    while (tree->open_files)
        file_close(tree->open_files);
    cache_trim(&tree->cache, 0);
    /* Newest first: a folder lies in the arena of one that was filled before it. */
    while (tree->filled) {
        struct folder *folder = tree->filled;
        tree->filled = folder->next_filled;
        arena_free(&folder->arena);
        if (folder->original)
            free(folder);
    }
    arena_free(&tree->top.arena);
    unpacker_close(&tree->unpacker);
    cache_destroy(&tree->cache);
    host_close(&tree->host);
    free(tree);
}
