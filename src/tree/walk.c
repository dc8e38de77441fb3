#include "tree/walk.h"

#include "tree/fill.h"

enum { MOST_STEPS_TO_ARCHIVE = 4 };

static bool is_top(const struct folder *folder)
{
    return !folder->parent || folder->parent == folder;
}

static bool is_block(const struct folder *folder)
{
    return !is_top(folder) && folder->parent->archive_file;
}

struct folder *stretch_of(struct folder *folder)
{
    for (struct folder *outer = folder; !is_top(outer); outer = outer->parent)
        if (is_block(outer))
            return outer;
    return folder;
}

static struct folder *folder_from(const struct folder *parent, size_t position)
{
    for (; position < parent->count; position++) {
        struct folder *folder = (struct folder *)parent->entries[position].node;
        if (folder->node.type == EDEN_FOLDER &&
            (!folder->opens_slowly || atomic_load(&folder->is_filled)))
            return folder;
    }
    return NULL;
}

static struct folder *folder_beyond(const struct folder *folder)
{
    struct folder *next = NULL;
    for (; !next && !is_top(folder); folder = folder->parent)
        next = folder_from(folder_latest(folder->parent), folder->position + 1);
    return next;
}

struct folder *stretch_after(struct folder *stretch)
{
    struct error error;
    struct folder *inner = !is_block(stretch) && folder_ensure_filled(stretch, &error)
                               ? folder_from(folder_latest(stretch), 0)
                               : NULL;
    return inner ? inner : folder_beyond(stretch);
}

struct folder *stretch_of_next_archive(struct folder *stretch)
{
    struct folder *next = is_block(stretch) ? folder_beyond(stretch->parent) : NULL;
    for (int steps = 0; next && !is_block(next); steps++)
        next = steps < MOST_STEPS_TO_ARCHIVE ? stretch_after(next) : NULL;
    return next;
}

static bool visit_all(struct folder *folder, folder_visitor *visit, void *context)
{
    if (!visit(folder, context))
        return false;
    for (size_t i = 0; atomic_load(&folder->is_filled) && i < folder->count; i++)
        if (folder->entries[i].node->type == EDEN_FOLDER &&
            !visit_all((struct folder *)folder->entries[i].node, visit, context))
            return false;
    return true;
}

bool stretch_visit(struct folder *stretch, folder_visitor *visit, void *context)
{
    return is_block(stretch) ? visit_all(stretch, visit, context) : visit(stretch, context);
}

static bool is_delivered(struct folder *folder, void *context)
{
    (void)context;
    if (!atomic_load(&folder->is_filled))
        return false;
    for (size_t i = 0; i < folder->count; i++) {
        const struct file *file = (const struct file *)folder->entries[i].node;
        if (file->node.type != EDEN_FOLDER && !atomic_load(&file->is_delivered))
            return false;
    }
    return true;
}

static bool let_go(struct folder *folder, void *context)
{
    (void)context;
    if (folder->let_go)
        folder->let_go(folder, ALL_MAKINGS);
    return true;
}

bool stretch_let_go(struct folder *stretch)
{
    /* Twice, since a model holds on to the bank before it. */
    return stretch_visit(stretch, is_delivered, NULL) && stretch_visit(stretch, let_go, NULL) &&
           stretch_visit(stretch, let_go, NULL);
}
