#include "tree/folders/derived_node.h"

#include "tree/folders/arranged.h"
#include "tree/folders/bank_pages.h"

struct derived_node {
    struct file file;
    struct resource *resource;
    const struct derived_type *type;
    size_t index;
    struct cache_slot slot;
};

/* On success the resource is pinned until resource_release(). */
static bool acquire(const struct derived_node *node, struct derived *file, struct error *error)
{
    const struct decoded *decoded = resource_acquire(node->resource, error);
    if (!decoded)
        return false;
    *file = (struct derived){node->type, node->index, node->resource, decoded,
                             .options = &node->file.node.tree->options.export};
    if (node->index < item_count(&decoded->asset, node->type->item))
        return true;
    /* The file was listed beside a loose one after only a probe, and now the decode has failed. */
    const struct problem *problem = &decoded->asset.report.problems[0];
    fail(error, problem->cause, "%s", problem->text);
    resource_release(node->resource);
    return false;
}

static struct cache_value *make(void *context, struct error *error)
{
    const struct derived_node *node = context;
    struct derived file;
    if (!acquire(node, &file, error))
        return NULL;
    struct buffer out = {0};
    const bool is_arranged = node->type->is_arranged;
    bool done =
        !is_arranged || arranged_acquire(node->resource, node->index, &file.arranged, error);
    if (done) {
        done = bank_pages_lend_and_make(&out, file, error);
        if (is_arranged)
            arranged_release(node->resource);
    }
    resource_release(node->resource);
    if (!done)
        buffer_free(&out);
    return done ? blob_of(&out, error) : NULL;
}

static bool open_made(struct file *file, struct content *content, struct error *error)
{
    struct derived_node *node = (struct derived_node *)file;
    return blob_open(&file->node.tree->cache, &node->slot, make, node, content, error);
}

static bool open_streamed(struct file *file, struct content *content, struct error *error)
{
    const struct derived_node *node = (const struct derived_node *)file;
    struct derived derived;
    if (!acquire(node, &derived, error))
        return false;
    *content =
        (struct content){.stream = node->type->stream(&derived), .pin = &node->resource->slot};
    return true;
}

bool derived_node_origin(const struct eden_node *node, struct resource **resource,
                         const struct derived_type **type, size_t *index)
{
    const struct derived_node *derived = (const struct derived_node *)node;
    if (derived->file.open != open_made && derived->file.open != open_streamed)
        return false;
    *resource = derived->resource;
    *type = derived->type;
    *index = derived->index;
    return true;
}

bool derived_node_acquire(const struct eden_node *node, struct derived *file, struct error *error)
{
    return acquire((const struct derived_node *)node, file, error);
}

struct eden_node *derived_node_new(struct folder *parent, struct resource *resource,
                                   const struct decoded *decoded, const struct derived_type *type,
                                   size_t index)
{
    const struct derived file = {type, index, resource, decoded,
                                 .options = &parent->node.tree->options.export};
    struct derived_node *node = file_new(
        parent, sizeof *node, type->is_info ? EDEN_INFO : EDEN_DECODED,
        type->size ? type->size(&file) : SIZE_UNKNOWN, type->stream ? open_streamed : open_made);
    node->resource = resource;
    node->type = type;
    node->index = index;
    node->file.slot = type->stream ? NULL : &node->slot;
    node->file.kind = 1 + (unsigned)(type - derived_types);
    return &node->file.node;
}
