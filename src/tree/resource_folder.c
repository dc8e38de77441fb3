#include "tree/resource_folder.h"

#include "base/text.h"
#include "tree/problem.h"
#include "tree/product.h"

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
    /* A run of its own, so that the pin is released however it ends. */
    const bool done = arena_run(&folder->arena, add_job, self, error);
    resource_release(self->resource);
    return done;
}

static struct folder *new_folder(struct folder *parent, struct resource *resource,
                                 bool (*add)(struct resource_folder *, const struct decoded *,
                                             struct error *))
{
    struct resource_folder *self = folder_new(parent, sizeof *self, fill, resource->place);
    self->resource = resource;
    self->add = add;
    self->folder.extensions = formats_extensions(resource->format);
    return &self->folder;
}

static void add_product(struct resource_folder *self, const struct decoded *decoded,
                        enum product_kind kind, size_t index)
{
    const struct product product = {kind, index};
    folder_add(&self->folder,
               arena_format(&self->folder.arena, "%s", product_name(&decoded->asset, product).text),
               product_file(&self->folder, self->resource, decoded, product));
}

static void add_pictures(struct resource_folder *self, const struct decoded *decoded,
                         enum picture_role role, bool wanted)
{
    for (size_t i = 0; i < decoded->asset.picture_count; i++)
        if ((decoded->asset.pictures[i].role == role) == wanted)
            add_product(self, decoded, PRODUCT_PICTURE, i);
}

static bool add_mips(struct resource_folder *self, const struct decoded *decoded,
                     struct error *error)
{
    (void)error;
    add_pictures(self, decoded, PICTURE_MIP, true);
    return true;
}

static bool add_variants(struct resource_folder *self, const struct decoded *decoded,
                         struct error *error)
{
    (void)error;
    add_pictures(self, decoded, PICTURE_VARIANT, true);
    return true;
}

/* A PC page is the very node that its bank lists, so it is made and cached once for all folders. */
static bool add_bank_page(struct resource_folder *self, const struct texture *texture,
                          struct error *error)
{
    struct folder *bank = self->resource->block->resources[texture->sub_block].folder;
    struct picture page = {.role = PICTURE_PAGE, .number = texture->page};
    if (!folder_ensure_filled(bank, error))
        return false;
    struct eden_node *node = folder_find(
        bank, product_name(&(struct asset){.pictures = &page}, (struct product){PRODUCT_PICTURE, 0})
                  .text);
    if (!node)
        return fail(error, CAUSE_MISSING, "the bank in sub-block %02u does not show page %u",
                    texture->sub_block, texture->page);
    folder_add(&self->folder, arena_format(&self->folder.arena, "%s", texture->name), node);
    return true;
}

static bool add_textures(struct resource_folder *self, const struct decoded *decoded,
                         struct error *error)
{
    for (size_t i = 0; i < decoded->asset.model_count; i++) {
        const struct scene *scene = decoded->asset.models[i].scene;
        for (size_t k = 0; scene && k < scene->texture_count; k++) {
            const struct texture *texture = &scene->textures[k];
            if (texture->sub_block == NO_INDEX)
                add_product(self, decoded, PRODUCT_ATLAS, i);
            else if (!folder_has(&self->folder, texture->name) &&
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

static bool add_decoded(struct resource_folder *self, const struct decoded *decoded,
                        struct error *error)
{
    (void)error;
    const struct asset *asset = &decoded->asset;
    struct folder *folder = &self->folder;
    bool has_mips = false;
    bool has_textures = false;
    add_product(self, decoded, PRODUCT_INFO, 0);
    add_problems(self, asset);
    add_pictures(self, decoded, PICTURE_MIP, false);
    for (size_t i = 0; i < asset->picture_count; i++)
        has_mips |= asset->pictures[i].role == PICTURE_MIP;
    if (has_mips && folder->node.tree->options.mips)
        folder_add(folder, "mips", &new_folder(folder, self->resource, add_mips)->node);
    if (asset->movie)
        add_product(self, decoded, PRODUCT_MOVIE, 0);
    for (size_t i = 0; i < asset->sound_count; i++)
        add_product(self, decoded, PRODUCT_SOUND, i);
    for (size_t i = 0; i < asset->model_count; i++) {
        const struct scene *scene = asset->models[i].scene;
        for (enum product_kind kind = PRODUCT_OBJ; scene && kind <= PRODUCT_PREVIEW; kind++)
            add_product(self, decoded, kind, i);
        has_textures |= scene && scene->texture_count;
    }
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
    if (record && (record->flags & PAK_PACKED || decoded->is_damaged))
        folder_add(&self->folder, "stored.bin",
                   stored_file(&self->folder, EDEN_STORED, record->stored));
    return add_decoded(self, decoded, error);
}

struct folder *resource_folder_new(struct folder *parent, struct resource *resource)
{
    resource->folder = new_folder(parent, resource, add_everything);
    return resource->folder;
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

void resource_add_beside(struct folder *folder, const char *name, struct resource *resource)
{
    static const struct {
        const char *suffix;
        enum product_kind kind;
    } singles[] = {[SHOWN_AS_PICTURE] = {".png", PRODUCT_PICTURE},
                   [SHOWN_AS_SOUND] = {".wav", PRODUCT_SOUND},
                   [SHOWN_AS_INFO] = {".json", PRODUCT_INFO}};
    struct arena *arena = &folder->arena;
    const enum showing showing = resource->format->showing;
    if (resource->probe.problem.cause) {
        problem_add(folder, text_join_name(arena, name, strlen(name), ".error.txt"), name,
                    &resource->probe.problem);
        return;
    }
    if (showing != SHOWN_AS_FOLDER)
        folder_add(
            folder, text_join_name(arena, name, strlen(name), singles[showing].suffix),
            product_file(folder, resource, NULL, (struct product){singles[showing].kind, 0}));
    if (showing == SHOWN_AS_FOLDER || resource->probe.has_variants)
        folder_add(
            folder, text_join_name(arena, name, strlen(name), ".d"),
            &new_folder(folder, resource, showing == SHOWN_AS_FOLDER ? add_decoded : add_variants)
                 ->node);
}
