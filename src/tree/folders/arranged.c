#include "tree/folders/arranged.h"

#include "asset/arrange.h"
#include "base/limits.h"

#include <stdlib.h>

/* A cache value. It pins the decoded resource, whose positions it shares. */
struct arranged {
    struct cache_value value;
    struct resource *resource;
    const struct asset *asset;
    struct arena arena;
    const struct scene *scenes[LIMIT_SCENES]; /* NULL for one that is past a limit */
    struct error failure;
};

struct job {
    struct arranged *arranged;
    size_t index;
};

static bool arrange_job(struct arena *scratch, void *context, struct error *error)
{
    (void)error;
    const struct job *job = context;
    struct arranged *arranged = job->arranged;
    arena_join_run(&arranged->arena, scratch);
    arranged->scenes[job->index] =
        scene_arrange(&arranged->arena, scratch, arranged->asset->models[job->index].scene);
    return true;
}

static void destroy(struct cache_value *value)
{
    struct arranged *arranged = (struct arranged *)value;
    arena_free(&arranged->arena);
    resource_release(arranged->resource);
    free(arranged);
}

static struct cache_value *make(void *context, struct error *error)
{
    struct arranged *arranged = calloc(1, sizeof *arranged);
    const struct decoded *decoded = arranged ? resource_acquire(context, error) : NULL;
    if (!arranged)
        fail_memory(error);
    if (!decoded) {
        free(arranged);
        return NULL;
    }
    *arranged = (struct arranged){.resource = context, .asset = &decoded->asset};
    for (size_t i = 0; i < decoded->asset.model_count; i++) {
        struct arena scratch = {0};
        const bool done = !decoded->asset.models[i].scene ||
                          arena_run(&scratch, arrange_job, &(struct job){arranged, i}, error);
        arena_free(&scratch);
        if (!done && error_is_transient(error)) {
            destroy(&arranged->value);
            return NULL;
        }
        if (!done)
            arranged->failure = *error;
    }
    arranged->value = (struct cache_value){sizeof *arranged + arranged->arena.bytes, destroy};
    return &arranged->value;
}

bool arranged_acquire(struct resource *resource, size_t index, struct model *model,
                      struct error *error)
{
    const struct arranged *arranged = (const struct arranged *)cache_acquire(
        resource->raw->cache, &resource->arranged, make, resource, error);
    if (!arranged)
        return false;
    *model = arranged->asset->models[index];
    model->scene = arranged->scenes[index];
    if (model->scene)
        return true;
    *error = arranged->failure;
    arranged_release(resource);
    return false;
}

void arranged_release(struct resource *resource)
{
    cache_release(resource->raw->cache, &resource->arranged);
}
