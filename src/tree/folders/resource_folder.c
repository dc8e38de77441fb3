#include "tree/folders/resource_folder.h"

#include "base/text.h"
#include "tree/folders/bank_pages.h"
#include "tree/folders/derived_node.h"
#include "tree/folders/layouts.h"
#include "tree/problem.h"

struct resource_folder {
    struct folder folder;
    struct resource *resource;
    bool (*add)(struct resource_folder *self, const struct decoded *decoded, struct error *error);
    const struct decoded *decoded; /* while it is being filled */
};

static bool add_job(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    struct resource_folder *self = context;
    return self->add(self, self->decoded, error);
}

static bool fill(struct folder *folder, struct error *error)
{
    struct resource_folder *self = (struct resource_folder *)folder;
    self->decoded = resource_acquire(self->resource, error);
    if (!self->decoded)
        return false;
    /* A nested run, so that the pin is released even if the job is abandoned. */
    const bool done = arena_run(&folder->arena, add_job, self, error);
    resource_release(self->resource);
    return done;
}

static bool may_hold(const struct folder *folder, const char *extension)
{
    const struct format *format = ((const struct resource_folder *)folder)->resource->format;
    for (size_t i = 0; i < derived_type_count; i++) {
        const struct derived_type *type = &derived_types[i];
        if ((type->item == ITEM_RESOURCE || (format && format->yields[type->item])) &&
            text_compare_folded(type->extension, extension) == 0)
            return true;
    }
    /* raw.bin, stored.bin and error.txt. */
    return text_compare_folded(extension, ".bin") == 0 ||
           text_compare_folded(extension, ".txt") == 0;
}

static void let_go(struct folder *folder, enum makings makings)
{
    struct resource *resource = ((struct resource_folder *)folder)->resource;
    cache_forget(resource->raw->cache, &resource->arranged);
    if (makings == WORKING_COPIES)
        return;
    cache_forget(resource->raw->cache, &resource->slot);
    cache_forget(resource->raw->cache, &resource->raw->slot);
}

static struct folder *new_folder(struct folder *parent, struct resource *resource,
                                 bool (*add)(struct resource_folder *, const struct decoded *,
                                             struct error *))
{
    struct resource_folder *self = folder_new(parent, sizeof *self, fill, resource->place);
    self->resource = resource;
    self->add = add;
    self->folder.may_hold = may_hold;
    self->folder.let_go = let_go;
    return &self->folder;
}

static void add_files(struct resource_folder *self, const struct decoded *decoded, enum item item,
                      enum listing listing)
{
    struct folder *folder = &self->folder;
    const struct asset *asset = &decoded->asset;
    for (size_t index = 0; index < item_count(asset, item); index++) {
        for (size_t row = 0; row < derived_type_count; row++) {
            const struct derived_type *type = &derived_types[row];
            if (type->item != item || type->listing != listing ||
                (type->exists && !type->exists(asset, index)))
                continue;
            const char *name = arena_copy_text(&folder->arena, type->name(type, asset, index).text);
            struct eden_node *node = derived_node_new(folder, self->resource, decoded, type, index);
            if (listing == UNLISTED)
                folder_add_unlisted(folder, name, node);
            else
                folder_add(folder, name, node);
        }
    }
}

static bool add_mips(struct resource_folder *self, const struct decoded *decoded,
                     struct error *error)
{
    (void)error;
    add_files(self, decoded, ITEM_PICTURE, LISTED_MIPS);
    return true;
}

/* Shares the node with the bank's folder, so that the page is made and cached only once. */
static bool add_bank_page(struct resource_folder *self, const struct texture *texture,
                          struct error *error)
{
    struct eden_node *node = bank_page_find(self->resource->block, texture, error);
    if (!node)
        return false;
    folder_add(&self->folder, arena_copy_text(&self->folder.arena, texture->name), node);
    return true;
}

static bool add_textures(struct resource_folder *self, const struct decoded *decoded,
                         struct error *error)
{
    add_files(self, decoded, ITEM_MODEL, LISTED_TEXTURES);
    for (size_t i = 0; i < decoded->asset.model_count; i++) {
        const struct scene *scene = decoded->asset.models[i].scene;
        for (size_t k = 0; scene && k < scene->texture_count; k++) {
            const struct texture *texture = &scene->textures[k];
            if (texture->sub_block != NO_INDEX && !folder_has(&self->folder, texture->name) &&
                !add_bank_page(self, texture, error))
                return false;
        }
    }
    return true;
}

static void append_problems(struct arena *arena, const char ***paragraphs, size_t *count,
                            const char *place, const struct report *report)
{
    for (size_t i = 0; i < report->problem_count; i++) {
        const char *text =
            problem_text(arena, place, report->problems[i].cause, report->problems[i].text);
        *ARENA_PUSH(arena, *paragraphs, *count) = text;
    }
}

static void add_problems(struct resource_folder *self, const struct asset *asset)
{
    struct arena *arena = &self->folder.arena;
    const char *place = self->resource->place;
    const char **paragraphs = NULL;
    size_t count = 0;
    append_problems(arena, &paragraphs, &count, place, &asset->report);
    for (size_t i = 0; i < asset->model_count; i++)
        append_problems(arena, &paragraphs, &count,
                        asset->model_count > 1 ? arena_format(arena, "%s, scene %zu", place, i + 1)
                                               : place,
                        &asset->models[i].report);
    if (!count)
        return;
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += strlen(paragraphs[i]) + 1;
    char *const text = ARENA_NEW(arena, char, length);
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? "\n" : ""), paragraphs[i]);
    problem_add_text(&self->folder, "error.txt", text);
}

static bool add_variants(struct resource_folder *self, const struct decoded *decoded,
                         struct error *error)
{
    (void)error;
    add_problems(self, &decoded->asset);
    add_files(self, decoded, ITEM_PICTURE, LISTED_VARIANTS);
    return true;
}

static bool add_decoded(struct resource_folder *self, const struct decoded *decoded,
                        struct error *error)
{
    (void)error;
    const struct asset *asset = &decoded->asset;
    struct folder *folder = &self->folder;
    bool has_mips = false;
    bool has_textures = false;
    add_files(self, decoded, ITEM_RESOURCE, LISTED_MAIN);
    add_problems(self, asset);
    for (enum item item = ITEM_RESOURCE + 1; item < ITEM_KINDS; item++)
        add_files(self, decoded, item, LISTED_MAIN);
    add_files(self, decoded, ITEM_VIDEO, UNLISTED);
    for (size_t i = 0; i < asset->picture_count; i++)
        has_mips |= asset->pictures[i].role == PICTURE_MIP;
    for (size_t i = 0; i < asset->model_count; i++)
        has_textures |= asset->models[i].scene && asset->models[i].scene->texture_count;
    if (has_mips && folder->node.tree->options.mips)
        folder_add(folder, "mips", &new_folder(folder, self->resource, add_mips)->node);
    if (has_textures)
        folder_add(folder, TEXTURE_FOLDER, &new_folder(folder, self->resource, add_textures)->node);
    return true;
}

static bool add_everything(struct resource_folder *self, const struct decoded *decoded,
                           struct error *error)
{
    const struct pak_record *record = self->resource->record;
    folder_add(&self->folder, "raw.bin",
               stored_file_of(&self->folder, EDEN_STORED, self->resource->raw));
    if (record && (record->flags & PAK_PACKED || decoded->is_unread))
        folder_add(&self->folder, "stored.bin",
                   stored_file(&self->folder, EDEN_STORED, record->stored));
    return add_decoded(self, decoded, error);
}

struct folder *resource_folder_new(struct folder *parent, struct resource *resource)
{
    resource->folder = new_folder(parent, resource, add_everything);
    return resource->folder;
}

/* A file outside any PAK has only its own scenes to be solved on. */
static struct folder *with_own_layouts(struct folder *parent, struct folder *folder)
{
    layouts_attach(parent, folder, &((struct resource_folder *)folder)->resource->block, 1);
    return folder;
}

struct folder *resource_folder_of_file(struct folder *parent, struct resource *resource)
{
    return with_own_layouts(parent, resource_folder_new(parent, resource));
}

struct resource *resource_of_file(struct folder *parent, const char *name, struct stored *stored,
                                  struct error *error)
{
    struct block *block = ARENA_NEW(&parent->arena, struct block, 1);
    struct resource *resource = ARENA_NEW(&parent->arena, struct resource, 1);
    uint8_t head[PROBE_BYTES];
    struct span got;
    *block = (struct block){.resources = resource, .count = 1};
    *resource = (struct resource){.raw = stored, .block = block, .place = name};
    return resource_probe(resource, &stored->source, head, &got, error) ? resource : NULL;
}

/* For a format with no folder. One that yields nothing is shown by its info.json. */
static enum item only_item(const struct format *format)
{
    for (enum item item = ITEM_RESOURCE; item < ITEM_KINDS; item++)
        if (format->yields[item])
            return item;
    return ITEM_RESOURCE;
}

void resource_add_beside(struct folder *folder, const char *name, struct resource *resource)
{
    struct arena *arena = &folder->arena;
    const bool has_folder = resource->format->has_folder;
    if (resource->probe.problem.cause) {
        problem_add(folder, text_join_name(arena, name, strlen(name), ".error.txt"), name,
                    &resource->probe.problem);
        return;
    }
    if (!has_folder) {
        const struct derived_type *type = derived_main_type(only_item(resource->format));
        folder_add(folder, text_join_name(arena, name, strlen(name), type->extension),
                   derived_node_new(folder, resource, NULL, type, 0));
    }
    if (has_folder || resource->probe.has_variants)
        folder_add(folder, text_join_name(arena, name, strlen(name), ".d"),
                   &with_own_layouts(folder, new_folder(folder, resource,
                                                        has_folder ? add_decoded : add_variants))
                        ->node);
}
