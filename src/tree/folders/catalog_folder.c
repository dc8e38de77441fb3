#include "tree/folders/catalog_folder.h"

#include "base/text.h"
#include "export/wav.h"
#include "tree/fill.h"
#include "tree/folders/census.h"
#include "tree/folders/gallery_root.h"
#include "tree/folders/lone_disc.h"
#include "tree/folders/pak_folder.h"
#include "tree/folders/resource_folder.h"
#include "tree/folders/scripts.h"
#include "tree/problem.h"

#include <stdlib.h>

enum { CD_RATE = 44100, CD_CHANNELS = 2 };

/* A member as it stands in the tree. */
struct listed {
    const char *name;
    struct eden_node *node;
    struct stored *stored;
    bool is_added;
};

/* Marks the entries from `first` on, which all come from one member. */
static void mark_entries(struct folder *folder, size_t first, bool is_private, bool is_gap)
{
    for (size_t i = first; i < folder->count; i++) {
        folder->entries[i].node->is_private |= is_private;
        folder->entries[i].node->is_gap = is_gap;
    }
}

static void add_member(struct folder *folder, struct member *member, struct listed *item)
{
    struct eden_node *node = NULL;
    item->is_added = true;
    if (member->folder) {
        node = &catalog_folder_new(folder, item->name, member->folder)->node;
    } else if (member->file) {
        const struct sound music = {.data = member->file,
                                    .rate = CD_RATE,
                                    .channels = CD_CHANNELS,
                                    .tags = member->tags ? *member->tags : (struct tags){0}};
        const struct source *bytes =
            member->is_cd_audio ? wav_wrap(&folder->arena, &music) : member->file;
        item->stored = stored_new(folder, bytes, member->problem);
        node =
            stored_file_of(folder, member->is_cd_audio ? EDEN_DECODED : EDEN_STORED, item->stored);
        /* So that a neighbour that needs it, such as a cue sheet, also reads through the cache. */
        member->file = &item->stored->source;
    } else {
        return;
    }
    node->identity = member->identity;
    item->node = node;
    item->name = folder_add(folder, item->name, node);
    if (item->stored) {
        item->stored->name = item->name;
        item->stored->place = member->place;
        item->stored->is_editable = !member->is_cd_audio;
    }
    mark_entries(folder, folder->count - 1, member->is_private,
                 member->problem && error_is_transient(member->problem));
}

static const char *name_beside(struct folder *folder, const struct listed *item, const char *suffix)
{
    return text_join_name(&folder->arena, item->name, strlen(item->name), suffix);
}

static bool add_derived(struct folder *folder, const struct listed *item,
                        const struct counted *counted, struct exhibit *exhibit, struct error *error)
{
    if (!counted->container) {
        struct resource *resource = resource_of_file(folder, item->name, item->stored, error);
        if (resource && resource->format)
            resource_add_beside(folder, item->name, resource);
        exhibit->resource = resource;
        return resource != NULL;
    }
    struct holding holding = counted->holding;
    holding.stored = item->stored;
    struct eden_node *node =
        &container_folder_new(folder, item->name, counted->container, &holding, NULL)->node;
    node->is_private |= counted->is_private;
    if (counted->is_repeat)
        folder_add_unlisted(folder, name_beside(folder, item, ".d"), node);
    else
        folder_add(folder, name_beside(folder, item, ".d"), node);
    return true;
}

/* Adds what decodes from a member, or the reason why nothing does. */
static void add_beside(struct folder *folder, const struct member *member,
                       const struct listed *item, const struct counted *counted,
                       struct exhibit *exhibit)
{
    const size_t first = folder->count;
    const struct error *problem = member->problem ? member->problem : counted->problem;
    struct error error;
    *exhibit = (struct exhibit){.name = item->name,
                                .node = item->node,
                                .container = counted->container,
                                .is_repeat = counted->is_repeat};
    if (member->file && !problem && !member->is_cd_audio &&
        !add_derived(folder, item, counted, exhibit, &error))
        problem = &error;
    const bool is_gap = problem && error_is_transient(problem);
    if (is_gap)
        folder_note_gap(folder, problem);
    if (!problem && member->loss && !folder_has(folder, name_beside(folder, item, ".error.txt")))
        problem = member->loss;
    if (problem)
        problem_add(folder, name_beside(folder, item, ".error.txt"), item->name, problem);
    mark_entries(folder, first, counted->is_private, is_gap);
    if (folder->count > first)
        exhibit->beside = folder->entries[first];
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct eden_entry *)a)->name, ((const struct eden_entry *)b)->name);
}

static bool add_members(struct catalog_folder *self, bool has_gallery, struct error *error)
{
    struct folder *folder = &self->folder;
    struct arena *arena = &folder->arena;
    struct members members = {0};
    if (!self->catalog->list(self->catalog, arena, &members, error))
        return false;
    /* Where names collide, a member whose stored name is already safe keeps it. Members whose names
     * had to be changed come next, and derived files last. */
    struct listed *items = ARENA_NEW(arena, struct listed, members.count);
    for (size_t i = 0; i < members.count; i++) {
        items[i].name = text_file_name(arena, members.items[i].name);
        if (strcmp(items[i].name, members.items[i].name) == 0 && !folder_has(folder, items[i].name))
            add_member(folder, &members.items[i], &items[i]);
    }
    for (size_t i = 0; i < members.count; i++)
        if (!items[i].is_added)
            add_member(folder, &members.items[i], &items[i]);

    struct eden_tree *tree = folder->node.tree;
    const struct catalog *beside = catalog_of_members(arena, members);
    const struct holding like = {
        .placed = {.beside = beside, .cache = &tree->cache, .unpacker = &tree->unpacker},
        .ignore_crc = tree->options.ignore_crc,
        .scripts = scripts_new(folder, beside)};
    if (!catalog_search(beside, arena, &members, error))
        return false;
    const struct counted *census = census_take(arena, &members, like);
    struct exhibit *exhibits = ARENA_NEW(arena, struct exhibit, members.count);
    for (size_t i = 0; i < members.count; i++)
        add_beside(folder, &members.items[i], &items[i], &census[i], &exhibits[i]);
    self->exhibits = exhibits;
    self->exhibit_count = members.count;
    if (has_gallery)
        gallery_root_add(self);
    if (folder->count)
        qsort(folder->entries, folder->count, sizeof *folder->entries, compare_entries);
    return true;
}

static bool fill_catalog(struct folder *folder, struct error *error)
{
    return add_members((struct catalog_folder *)folder, folder->depth == 0, error);
}

struct folder *catalog_folder_new(struct folder *parent, const char *place,
                                  const struct catalog *catalog)
{
    struct catalog_folder *self = folder_new(parent, sizeof *self, fill_catalog, place);
    self->folder.is_repeatable = true;
    self->catalog = catalog;
    return &self->folder;
}

static bool fill_container(struct folder *folder, struct error *error)
{
    struct container_folder *self = (struct container_folder *)folder;
    if (!self->is_open && !open_container_or_its_disc(&folder->arena, self->container,
                                                      &self->holding, &self->contents, error))
        return false;
    self->files.catalog = self->contents.catalog;
    const bool has_gallery =
        container_is_disc(self->container) || self->container == container_of_bundle;
    return self->contents.catalog
               ? add_members(&self->files, has_gallery, error)
               : pak_folder_fill(folder, &self->contents.pak, &self->holding, error);
}

struct folder *container_folder_new(struct folder *parent, const char *place,
                                    const struct container *container,
                                    const struct holding *holding, const struct contents *contents)
{
    struct container_folder *self = folder_new(parent, sizeof *self, fill_container, place);
    self->files.folder.archive_depth++;
    self->files.folder.is_repeatable = true;
    self->files.folder.opens_slowly =
        container_is_disc(container) || container == container_of_bundle;
    self->container = container;
    self->holding = *holding;
    self->is_open = contents != NULL;
    if (contents)
        self->contents = *contents;
    return &self->files.folder;
}

const struct container_folder *container_folder_of(const struct folder *folder)
{
    return folder->fill == fill_container ? (const struct container_folder *)folder_latest(folder)
                                          : NULL;
}
