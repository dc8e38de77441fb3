#include "tree/folders/root.h"

#include "base/text.h"
#include "tree/api_error.h"
#include "tree/folders/catalog_folder.h"
#include "tree/folders/census.h"
#include "tree/folders/lone_disc.h"
#include "tree/folders/resource_folder.h"
#include "tree/folders/scripts.h"
#include "tree/pins.h"

struct opening {
    struct eden_tree *tree;
    const char *path; /* NULL if `source` and `beside` are given instead */
    struct member source;
    const struct catalog *beside;
    bool has_bad_option;
};

/* Finds the files of a sheet, or the sheet of a file. Lists the folder beside the source once, for
 * this and for opening the container. */
static bool find_parts(struct eden_tree *tree, const struct container *container,
                       struct holding *holding, struct error *error)
{
    struct arena *arena = &tree->top.arena;
    struct members beside;
    const bool is_sheet = container && container_is_sheet(container);
    if (!catalog_search(holding->placed.beside, arena, &beside, error))
        return !is_sheet && error->cause != CAUSE_MEMORY;
    holding->placed.beside = catalog_of_members(arena, beside);
    if (!is_sheet)
        holding->sheet = census_find_sheet(arena, &beside, holding, &tree->parts);
    else if (!sheet_find_parts(arena, &(struct sheet){container, holding->placed}, &tree->parts,
                               error))
        return false;
    for (size_t i = 0; i < tree->parts.count; i++)
        tree->top.node.is_private |= tree->parts.items[i].is_private;
    return true;
}

static struct folder *open_file(const struct opening *opening, const char *place,
                                struct error *error)
{
    struct eden_tree *tree = opening->tree;
    struct folder *top = &tree->top;
    const struct source *file = opening->source.file;
    struct holding holding = {
        .placed = {opening->source.name, file, opening->beside, &tree->cache, &tree->unpacker},
        .is_source = true,
        .is_on_host = true,
        .ignore_crc = tree->options.ignore_crc,
        .scripts = scripts_new(top, opening->beside)};
    const struct container *container = NULL;
    if (!containers_identify(&holding, &container, error))
        return NULL;
    if (!container) {
        struct resource *resource =
            resource_of_file(top, place, stored_new(top, file, NULL), error);
        if (!resource || resource->format)
            return resource ? resource_folder_of_file(top, resource) : NULL;
    }
    if ((!container || container_is_sheet(container) || container_is_image(container)) &&
        !find_parts(tree, container, &holding, error))
        return NULL;
    if (holding.sheet)
        container = container_of_part;
    if (!container) {
        fail(
            error, CAUSE_FOREIGN,
            "%s; give a PAK, a ZAP, a game folder, a disc image, a ZIP or 7z, or a loose game file",
            file->size ? "not an Eden archive, or one that is cut short" : "the file is empty");
        return NULL;
    }
    struct contents contents;
    return open_container_or_its_disc(&top->arena, container, &holding, &contents, error)
               ? container_folder_new(top, place, container, &holding, &contents)
               : NULL;
}

static bool open_job(struct arena *arena, void *context, struct error *error)
{
    struct opening *opening = context;
    struct eden_tree *tree = opening->tree;
    if (*tree->options.layout_path &&
        !(tree->pins = pins_load(arena, tree->options.layout_path, error))) {
        opening->has_bad_option = error->cause != CAUSE_MEMORY;
        return false;
    }
    if (opening->path &&
        !host_open(&tree->host, arena, opening->path, &opening->source, &opening->beside, error))
        return false;
    tree->top.node.is_private = opening->source.is_private;
    tree->root = opening->source.folder
                     ? catalog_folder_new(&tree->top, "the source folder", opening->source.folder)
                     : open_file(opening, text_file_name(arena, opening->source.name), error);
    if (!tree->root)
        return false;
    tree->root->parent = tree->root;
    tree->root->depth = 0;
    if (opening->source.folder)
        tree->root->node.identity = opening->source.identity;
    return true;
}

static struct eden_tree *open_tree(struct opening *opening, const struct options *options,
                                   struct error *error)
{
    opening->tree = tree_new(options, error);
    if (!opening->tree || arena_run(&opening->tree->top.arena, open_job, opening, error))
        return opening->tree;
    tree_close(opening->tree);
    return NULL;
}

struct eden_tree *root_open_member(const struct member *source, const struct catalog *beside,
                                   const struct options *options, struct error *error)
{
    return open_tree(&(struct opening){.source = *source, .beside = beside}, options, error);
}

struct eden_tree *eden_open(const char *path, const char *options, struct eden_error *error)
{
    struct options parsed;
    struct error inner;
    if (!options_parse(options, &parsed, &inner))
        return api_refuse(error, EDEN_BAD_OPTION, inner.text);
    struct opening opening = {.path = path};
    struct eden_tree *tree = open_tree(&opening, &parsed, &inner);
    if (opening.has_bad_option)
        return api_refuse(error, EDEN_BAD_OPTION, inner.text);
    return tree ? tree : api_fail(error, &inner);
}
