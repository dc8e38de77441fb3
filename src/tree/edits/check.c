/* Opens what was written as any user would, and compares it with what was meant. */
#include "model/layout.h"
#include "tree/api_error.h"
#include "tree/edits/edits.h"
#include "tree/edits/offer.h"
#include "tree/edits/places.h"
#include "tree/file.h"
#include "tree/folders/derived_node.h"
#include "tree/folders/root.h"

struct checking {
    const struct eden_edits *edits;
    struct eden_tree *written;
};

static bool find_written(struct arena *arena, const struct checking *checking, const char *path,
                         struct eden_node **node, struct error *error)
{
    const struct eden_edits *edits = checking->edits;
    const char *bare_path = NULL;
    for (const struct move *move = edits->moves; move < edits->moves + edits->move_count; move++) {
        if (strncmp(path, move->from, strlen(move->from)) == 0) {
            path = arena_format(arena, "%s%s", move->to, path + strlen(move->from));
            break;
        }
    }
    return place_find(arena, checking->written, path, node, &bare_path, error) &&
           ((*node && (*node)->type != EDEN_FOLDER) ||
            fail(error, CAUSE_EDIT, "it has no %s", path));
}

static bool check_bytes(struct eden_node *node, const struct source *meant, struct error *error)
{
    struct eden_file *file = file_open((struct file *)node, error);
    bool is_same = false;
    const bool done = file && file_matches(file, meant, &is_same, error);
    if (file)
        file_discard(file);
    return done && (is_same || fail(error, CAUSE_EDIT, "its bytes are not those that were meant"));
}

static bool keeps_bases(const struct asset *old, const struct asset *written)
{
    static const enum field bases[] = {FIRST_PAGE, PALETTE_COLUMN, PALETTE_ROW};
    for (size_t i = 0; i < old->model_count; i++) {
        const struct layout *was = old->models[i].layout;
        const struct layout *is = i < written->model_count ? written->models[i].layout : NULL;
        for (const enum field *base = bases; was && base < bases + COUNT_OF(bases); base++)
            if (is_known(was, *base) && (!is || !is_known(is, *base) ||
                                         place_of(is, *base)->value != place_of(was, *base)->value))
                return false;
    }
    return true;
}

static bool check_model(struct resource *old, struct resource *written, struct error *error)
{
    const struct decoded *was = resource_acquire(old, error);
    const struct decoded *is = was ? resource_acquire(written, error) : NULL;
    const bool is_kept = is && keeps_bases(&was->asset, &is->asset);
    if (is)
        resource_release(written);
    if (was)
        resource_release(old);
    return is_kept ||
           (is && fail(error, CAUSE_EDIT,
                       "sub-block %02u would lose its colours, since edenfs places a bank by "
                       "which pages and palettes are blank; leave those as they were, or pin the "
                       "bank.* fields with -o layout",
                       resource_index(old)));
}

/* That the models beside an edited picture still take the same pages and palettes. */
static bool check_models(const struct change *change, const struct eden_node *node,
                         struct error *error)
{
    const struct block *old = change->resource->block;
    struct resource *written = NULL;
    const struct derived_type *type = NULL;
    size_t index = 0;
    if (!change->type->image || !derived_node_origin(node, &written, &type, &index))
        return true;
    for (size_t i = 0; i < min_size(old->count, written->block->count); i++) {
        struct resource *was = &old->resources[i];
        struct resource *is = &written->block->resources[i];
        if (was->record && kind_is_model(was->probe.kind) && was->record->crc == is->record->crc &&
            !check_model(was, is, error))
            return false;
    }
    return true;
}

static bool blame(const char *name, struct error *error)
{
    const struct error cause = *error;
    return fail(error, error_is_transient(&cause) ? cause.cause : CAUSE_EDIT,
                "the result does not show the edit of %s: %s", name, cause.text);
}

static bool check_job(struct arena *arena, void *context, struct error *error)
{
    const struct checking *checking = context;
    const struct eden_edits *edits = checking->edits;
    struct eden_node *node = NULL;
    for (size_t i = 0; i < edits->renewal_count; i++) {
        const struct renewal *renewal = &edits->renewals[i];
        if (!find_written(arena, checking, place_path(arena, renewal->stored), &node, error) ||
            !check_bytes(node, renewal->bytes, error))
            return blame(renewal->name, error);
    }
    for (size_t i = 0; i < edits->change_count; i++) {
        const struct change *change = edits->changes[i];
        bool differs = false;
        if (!change->type)
            continue;
        if (!find_written(arena, checking, change->path, &node, error) ||
            !check_models(change, node, error) ||
            !offer_compare(node, change->file, &differs, NULL, error) ||
            (differs && change->is_exact &&
             !fail(error, CAUSE_EDIT, "it decodes to something else")))
            return blame(change->file.name, error);
    }
    return true;
}

bool eden_edits_check(struct eden_edits *edits, const char *path, struct eden_error *error)
{
    struct options options = edits->tree->options;
    options.export.compress = false;
    struct checking checking = {edits, root_open_path(path, &options, error)};
    struct arena arena = {0};
    struct error inner;
    if (!checking.written)
        return false;
    const bool done = arena_run(&arena, check_job, &checking, &inner);
    arena_free(&arena);
    tree_close(checking.written);
    return done || api_fail(error, &inner);
}
