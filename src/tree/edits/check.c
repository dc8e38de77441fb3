/* Opens what was written as any user would, and compares it with what was meant. */
#include "tree/api_error.h"
#include "tree/edits/edits.h"
#include "tree/edits/offer.h"
#include "tree/edits/places.h"
#include "tree/file.h"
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
