#include "tree/folders/scripts.h"

#include "archive/eden/zap.h"
#include "tree/fill.h"

/* These two are never listed. They are folders since the tree fills a folder once and keeps it. */
struct beside_index {
    struct folder folder;
    const struct catalog *catalog;
    struct members members;
    struct folder *zapped;
};

struct zap_index {
    struct folder folder;
    const struct members *beside;
    struct zapped *files;
    size_t count;
    struct name_index names;
};

struct zapped {
    const char *name;
    const struct catalog *zap;
    size_t number;
    bool is_private;
};

static bool index_zap(struct zap_index *self, const struct member *member, struct error *error)
{
    struct arena *arena = &self->folder.arena;
    uint8_t bytes[4];
    struct span head;
    const struct catalog *zap = NULL;
    if (!source_peek(member->file, 0, bytes, sizeof bytes, &head, error))
        return error->cause == CAUSE_CHANGED; /* a log or a download, more likely than a ZAP */
    if (!zap_has_magic(head))
        return true;
    if (!zap_open(arena, member->file, &zap, error))
        return false;
    for (size_t i = 0; i < zap_count(zap); i++)
        *ARENA_PUSH(arena, self->files, self->count) =
            (struct zapped){zap_name(zap, i), zap, i, member->is_private};
    return true;
}

struct indexing {
    struct zap_index *index;
    const struct member *member;
};

static bool index_job(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    const struct indexing *indexing = context;
    return index_zap(indexing->index, indexing->member, error);
}

static bool fill_zapped(struct folder *folder, struct error *error)
{
    struct zap_index *self = (struct zap_index *)folder;
    self->count = 0;
    self->names = (struct name_index){0};
    for (size_t i = 0; i < self->beside->count; i++) {
        const struct member *member = &self->beside->items[i];
        const struct error *problem = member->problem;
        /* A run of its own, so that a ZAP that is past a limit costs no other. */
        if (member->file && !problem &&
            !arena_run(&folder->arena, index_job, &(struct indexing){self, member}, error))
            problem = error;
        if (problem && error_is_transient(problem))
            folder_note_gap(folder, problem);
    }
    self->names = name_index_new(&folder->arena, self->files, self->count, sizeof *self->files);
    return true;
}

static void *new_index(struct folder *parent, size_t size,
                       bool (*fill)(struct folder *, struct error *))
{
    struct folder *folder = folder_new(parent, size, fill, "scripts");
    folder->depth = folder->archive_depth = 0;
    folder->is_repeatable = true;
    return folder;
}

static bool fill_beside(struct folder *folder, struct error *error)
{
    struct beside_index *self = (struct beside_index *)folder;
    self->zapped = NULL;
    if (!catalog_search(self->catalog, &folder->arena, &self->members, error))
        return false;
    for (size_t i = 0; i < self->members.count; i++)
        if (self->members.items[i].problem && error_is_transient(self->members.items[i].problem))
            folder_note_gap(folder, self->members.items[i].problem);
    struct zap_index *zapped = new_index(folder, sizeof *zapped, fill_zapped);
    zapped->beside = &self->members;
    self->zapped = &zapped->folder;
    return true;
}

struct folder *scripts_new(struct folder *parent, const struct catalog *beside)
{
    struct beside_index *self = new_index(parent, sizeof *self, fill_beside);
    self->catalog = beside;
    return &self->folder;
}

bool scripts_find(struct arena *arena, struct folder *scripts, const char *name,
                  struct member *found, struct error *error)
{
    *found = (struct member){0};
    const struct beside_index *beside = (const struct beside_index *)folder_refresh(scripts, error);
    if (!beside)
        return false;
    if (!beside->zapped)
        return fail(error, CAUSE_MISSING, "the folder that holds the archive cannot be listed");
    const struct member *member = members_find(&beside->members, name);
    if (member && !member->folder)
        *found = *member;
    if (found->name && (!found->problem || error_is_transient(found->problem)))
        return true;
    const struct zap_index *zaps = (const struct zap_index *)folder_refresh(beside->zapped, error);
    if (!zaps)
        return false;
    const struct name_index named = name_index_find(zaps->names, name);
    for (size_t i = 0; i < named.count && (!found->name || found->problem); i++) {
        const struct zapped *file = named.items[i];
        *found = zap_member(arena, file->zap, file->number);
        found->is_private = file->is_private;
        if (found->problem && error_is_transient(found->problem))
            break;
    }
    if (!found->name && zaps->folder.gap)
        *error = *zaps->folder.gap;
    return found->name || !zaps->folder.gap;
}
