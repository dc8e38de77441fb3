#include "tree/tree.h"

#include "base/text.h"
#include "tree/containers.h"
#include "tree/resource_folder.h"

#include <stdlib.h>

struct opening {
    struct eden_tree *tree;
    const char *path; /* or NULL, with the next two given */
    struct member source;
    const struct catalog *beside;
};

static struct folder *open_file(const struct opening *opening, const char *place,
                                struct error *error)
{
    struct folder *top = &opening->tree->top;
    const struct holding holding = {opening->source.name, opening->source.file, opening->beside,
                                    opening->tree->options.ignore_crc};
    const struct container *container = NULL;
    struct contents contents = {0};
    if (!containers_identify(&holding, &container, error))
        return NULL;
    if (container) {
        if (!container->open(&top->arena, &holding, &contents, error))
            return NULL;
        opening->tree->parts = contents.parts;
        return container_folder_new(top, place, container, &holding, &contents);
    }
    struct resource *resource =
        resource_of_file(top, place, stored_new(top, holding.file, NULL), error);
    if (resource && !resource->format)
        fail(error, CAUSE_FOREIGN,
             "%s; give a PAK, a ZAP, a game folder, a disc image (cue, bin or iso) or a loose game "
             "file",
             holding.file->size ? "not an Eden archive, or one that is cut short"
                                : "the file is empty");
    return resource && resource->format ? resource_folder_new(top, resource) : NULL;
}

static bool open_job(struct arena *arena, void *context, struct error *error)
{
    struct opening *opening = context;
    struct eden_tree *tree = opening->tree;
    if (opening->path &&
        !host_open(&tree->host, arena, opening->path, &opening->source, &opening->beside, error))
        return false;
    tree->root = opening->source.folder
                     ? catalog_folder_new(&tree->top, "the source folder", opening->source.folder)
                     : open_file(opening, text_file_name(arena, opening->source.name), error);
    if (!tree->root)
        return false;
    tree->root->parent = tree->root;
    tree->root->depth = 0;
    return true;
}

static struct eden_tree *open_tree(struct opening opening, const struct options *options,
                                   struct error *error)
{
    struct eden_tree *tree = calloc(1, sizeof *tree);
    if (!tree) {
        fail_memory(error);
        return NULL;
    }
    tree->options = *options;
    tree->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    tree->top.node.tree = opening.tree = tree;
    host_init(&tree->host);
    read_ahead_init(&tree->read_ahead, options->cache_bytes);
    cache_init(&tree->cache, options->cache_bytes);
    if (arena_run(&tree->top.arena, open_job, &opening, error))
        return tree;
    tree_close(tree);
    return NULL;
}

struct eden_tree *tree_open(const char *path, const struct options *options, struct error *error)
{
    return open_tree((struct opening){.path = path}, options, error);
}

struct eden_tree *tree_open_member(const struct member *source, const struct catalog *beside,
                                   const struct options *options, struct error *error)
{
    return open_tree((struct opening){.source = *source, .beside = beside}, options, error);
}

void tree_close(struct eden_tree *tree)
{
    cache_destroy(&tree->cache);
    /* Newest first: a folder lies in the arena of one that was filled before it. */
    for (struct folder *folder = tree->filled; folder; folder = folder->next_filled)
        arena_free(&folder->arena);
    arena_free(&tree->top.arena);
    host_close(&tree->host);
    free(tree);
}
