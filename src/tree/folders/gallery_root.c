#include "tree/folders/gallery_root.h"

#include "base/limits.h"
#include "base/text.h"
#include "tree/fill.h"
#include "tree/folders/gallery.h"

struct visit {
    const struct catalog_folder *folder;
    const char *path; /* empty, or with a final slash */
    unsigned depth;
};

/* Breadth first, so that a limit costs the deepest folders. */
struct walk {
    const struct catalog_folder *root;
    struct buffer *out;
    json_t *entries;
    struct visit *visits;
    size_t visit_count;
    size_t weight; /* of the subfolders that were counted */
    bool is_cut, has_private;
};

/* For files that need no decoding, and so have only their names to go by. */
static const char *type_by_name(const char *name)
{
    static const char *const types[][2] = {{".wav", "audio"}, {".flac", "audio"}, {".ogg", "audio"},
                                           {".mp3", "audio"}, {".avi", "video"},  {".mpg", "video"},
                                           {".mpeg", "video"}};
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++)
        if (text_compare_folded(extension, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

/* NULL for what the page leaves out. */
static const char *type_of(const struct exhibit *exhibit)
{
    const struct container *container = exhibit->container;
    if (exhibit->is_repeat)
        return NULL;
    if (!exhibit->beside.node)
        return type_by_name(exhibit->name);
    if (exhibit->beside.node->type == EDEN_PROBLEM)
        return "problem";
    if (container)
        return container_is_pak(container)        ? "pak"
               : container_is_disc(container)     ? "disc"
               : container == container_of_bundle ? "bundle"
                                                  : "archive";
    const struct format *format = exhibit->resource->format;
    return format->has_folder             ? "parts"
           : format->yields[ITEM_PICTURE] ? "picture"
           : format->yields[ITEM_SOUND]   ? "audio"
                                          : NULL;
}

static void add_entry(struct walk *walk, struct visit visit, const struct exhibit *exhibit,
                      const char *type)
{
    struct buffer *out = walk->out;
    json_t *path = json_sprintf("%s%s", visit.path,
                                exhibit->beside.node ? exhibit->beside.name : exhibit->name);
    json_t *entry = json_pack("{ss ss ss sO}", "type", type, "name", exhibit->name, "place",
                              visit.path, "path", path);
    if (strcmp(type, "parts") == 0)
        json_put(out, entry, "parts",
                 json_pack("[o]", gallery_part(out, json_incref(path), &exhibit->resource->probe)));
    json_decref(path);
    json_push(out, walk->entries, entry);
}

static bool count_job(struct arena *arena, void *context, struct error *error)
{
    struct exhibit *exhibit = context;
    const struct catalog *catalog = ((const struct catalog_folder *)exhibit->node)->catalog;
    struct members members = {0};
    if (!catalog->list(catalog, arena, &members, error))
        return false;
    atomic_compare_exchange_strong(&exhibit->weight, &(size_t){0}, members.count + 1);
    return true;
}

/* Reads only names, where filling the folder would read the start of each file. */
static bool weigh(struct exhibit *exhibit, struct error *error)
{
    struct arena scratch = {0};
    const bool done =
        atomic_load(&exhibit->weight) || arena_run(&scratch, count_job, exhibit, error);
    arena_free(&scratch);
    if (!done && !error_is_transient(error))
        atomic_compare_exchange_strong(&exhibit->weight, &(size_t){0},
                                       error->cause == CAUSE_LIMIT ? LIMIT_ENTRIES : 1);
    return done || !error_is_transient(error);
}

/* A page that left out what a transient error hides would keep its size, so it fails instead. */
static bool enter(struct arena *arena, struct walk *walk, struct visit visit,
                  struct exhibit *exhibit, struct error *error)
{
    bool fits = walk->weight < LIMIT_GALLERY_FILES && visit.depth < LIMIT_GALLERY_DEPTH;
    if (fits) {
        if (!weigh(exhibit, error))
            return false;
        walk->weight += atomic_load(&exhibit->weight);
        fits = walk->weight <= LIMIT_GALLERY_FILES;
    }
    if (!fits) {
        walk->is_cut = true;
        add_entry(walk, visit, exhibit, "folder");
        return true;
    }
    const struct folder *folder = folder_refresh_whole((struct folder *)exhibit->node, error);
    if (!folder)
        return false;
    if (folder->has_failed) {
        add_entry(walk, visit, exhibit, "folder");
        return true;
    }
    const char *path = arena_format(arena, "%s%s/", visit.path, exhibit->name);
    *ARENA_PUSH(arena, walk->visits, walk->visit_count) =
        (struct visit){(const struct catalog_folder *)folder, path, visit.depth + 1};
    return true;
}

static bool is_hidden(const struct walk *walk, const struct exhibit *exhibit)
{
    return !walk->root->folder.node.is_private &&
           (exhibit->node->is_private ||
            (exhibit->beside.node && exhibit->beside.node->is_private));
}

static bool walk_job(struct arena *arena, void *context, struct error *error)
{
    struct walk *walk = context;
    *ARENA_PUSH(arena, walk->visits, walk->visit_count) = (struct visit){walk->root, "", 0};
    for (size_t next = 0; next < walk->visit_count; next++) {
        const struct visit visit = walk->visits[next];
        for (size_t i = 0; i < visit.folder->exhibit_count; i++) {
            struct exhibit *exhibit = &visit.folder->exhibits[i];
            const bool is_folder = exhibit->node && exhibit->node->type == EDEN_FOLDER;
            const char *type = exhibit->node && !is_folder ? type_of(exhibit) : NULL;
            if (!is_folder && !type)
                continue;
            if (is_hidden(walk, exhibit))
                walk->has_private = true;
            else if (type)
                add_entry(walk, visit, exhibit, type);
            else if (!enter(arena, walk, visit, exhibit, error))
                return false;
        }
    }
    return true;
}

static bool list_exhibits(void *context, struct buffer *out, json_t *entries, json_t *notes,
                          struct error *error)
{
    struct walk walk = {.root = context, .out = out, .entries = entries};
    struct arena scratch = {0};
    const bool done = arena_run(&scratch, walk_job, &walk, error);
    arena_free(&scratch);
    if (walk.is_cut)
        json_push(out, notes,
                  json_sprintf("This page looks through %d files in subfolders, and %d folders "
                               "deep. The folders that it did not search are listed last.",
                               LIMIT_GALLERY_FILES, LIMIT_GALLERY_DEPTH));
    if (walk.has_private)
        json_push(out, notes,
                  json_string("Private files and folders are left out, since anyone may read "
                              "this page."));
    return done;
}

void gallery_root_add(struct catalog_folder *root)
{
    struct folder *folder = &root->folder;
    for (size_t i = 0; i < root->exhibit_count; i++)
        if (text_compare_folded(root->exhibits[i].name, GALLERY_NAME) == 0)
            return;
    struct eden_node *page = gallery_new(folder, list_exhibits, root);
    page->is_gap = folder->gap != NULL;
    folder_add(folder, GALLERY_NAME, page);
}
