#include "tree/folders/layouts.h"

#include "base/limits.h"
#include "model/decode/layout_file.h"
#include "model/decode/scale.h"
#include "tree/fill.h"

struct archive {
    struct model_archive shared;
    struct resource **resources;
    struct solved *solved[MODEL_FORMATS][REACHES];
};

/* A folder that is never listed, since a folder is what the tree fills once and then keeps. */
struct solved {
    struct folder folder;
    const struct model_archive *archive;
    size_t format;
    enum reach reach;
    struct shared_layout *shared;
    struct error *failure; /* where there is no layout */
};

struct layout_file {
    struct file file;
    const struct model_archive *archive;
    bool with_columns;
    struct cache_slot slot;
};

static bool visit(const struct model_archive *archive, size_t index, resource_visitor *visitor,
                  void *context, struct error *error)
{
    return resource_visit(((const struct archive *)archive)->resources[index], visitor, context,
                          error);
}

static bool solve_job(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    const struct solved *solved = context;
    const struct sampling *sampling =
        archive_solve(arena, solved->archive, solved->format, solved->reach);
    solved->shared->layout = sampling->solution.layout;
    if (solved->archive->scale == SCALE_AUTO)
        solved->shared->measure =
            scale_measure(arena, model_formats[solved->format], &sampling->solution.layout,
                          sampling->samples, sampling->solution.scenes);
    return true;
}

static bool fill_solved(struct folder *folder, struct error *error)
{
    struct solved *solved = (struct solved *)folder;
    struct arena scratch = {0};
    solved->failure = ARENA_NEW(&folder->arena, struct error, 1);
    solved->shared =
        solved->shared ? solved->shared : ARENA_NEW(&folder->arena, struct shared_layout, 1);
    if (!arena_run(&scratch, solve_job, solved, solved->failure))
        *error = *solved->failure;
    arena_free(&scratch);
    return !error_is_transient(solved->failure);
}

static const struct shared_layout *layout_of(const struct model_archive *archive, size_t format,
                                             enum reach reach, struct error *error)
{
    struct solved *solved = ((const struct archive *)archive)->solved[format][reach];
    if (!folder_ensure_filled(&solved->folder, error))
        return NULL;
    if (solved->failure && !solved->failure->cause)
        return solved->shared;
    /* The tree fills no folder at all once it is past its own limits. */
    if (solved->failure)
        *error = *solved->failure;
    else
        fail(error, CAUSE_LIMIT, "past the limit of %d entries in the whole tree", LIMIT_NODES);
    return NULL;
}

static struct cache_value *make_layout_file(void *context, struct error *error)
{
    const struct layout_file *file = context;
    struct buffer out = {0};
    if (layout_file_write(&out, file->archive, file->with_columns, error))
        return blob_of(&out, error);
    buffer_free(&out);
    return NULL;
}

static bool open_layout_file(struct file *file, struct content *content, struct error *error)
{
    return blob_open(&file->node.tree->cache, &((struct layout_file *)file)->slot, make_layout_file,
                     file, content, error);
}

static void add_nodes(struct folder *parent, struct folder *folder, struct archive *archive)
{
    for (size_t format = 0; format < MODEL_FORMATS; format++) {
        for (enum reach reach = FIRST_SAMPLE; reach < REACHES; reach++) {
            struct solved *solved = folder_new(parent, sizeof *solved, fill_solved, parent->place);
            solved->folder.depth = parent->depth;
            solved->archive = &archive->shared;
            solved->format = format;
            solved->reach = reach;
            archive->solved[format][reach] = solved;
        }
    }
    for (size_t i = 0; i < COUNT_OF(folder->layout_files); i++) {
        struct layout_file *file =
            file_new(parent, sizeof *file, EDEN_DECODED, SIZE_UNKNOWN, open_layout_file);
        file->archive = &archive->shared;
        file->with_columns = i;
        folder->layout_files[i] = &file->file.node;
    }
}

void layouts_attach(struct folder *parent, struct folder *folder, struct block *const *blocks,
                    size_t count)
{
    struct arena *arena = &parent->arena;
    size_t most = 0;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        most += blocks[i]->count;
    struct resource **resources = ARENA_NEW(arena, struct resource *, most);
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < blocks[i]->count; k++)
            if (kind_is_model(blocks[i]->resources[k].probe.kind))
                resources[found++] = &blocks[i]->resources[k];
    if (!found)
        return;
    const struct eden_tree *tree = parent->node.tree;
    struct archive *archive = ARENA_NEW(arena, struct archive, 1);
    enum kind *kinds = ARENA_NEW(arena, enum kind, found);
    for (size_t i = 0; i < found; i++)
        kinds[i] = resources[i]->probe.kind;
    *archive = (struct archive){.shared = {kinds, found, tree->pins, tree->options.keeps_wheels,
                                           tree->options.export.scale, visit, layout_of},
                                .resources = resources};
    for (size_t i = 0; i < count; i++)
        blocks[i]->archive = &archive->shared;
    add_nodes(parent, folder, archive);
}
