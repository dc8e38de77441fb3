#include "tree/edits/places.h"

#include "repack/archives.h"
#include "tree/fill.h"

static const char *join(struct arena *arena, const char *folder, const char *name)
{
    return *folder ? arena_format(arena, "%s/%s", folder, name) : name;
}

static struct eden_node *find_name(struct arena *arena, const struct folder *folder,
                                   const char **name)
{
    const size_t digits = strspn(*name, "0123456789");
    const char *number = arena_format(arena, "%.*s", (int)digits, *name);
    struct eden_node *node = folder_find(folder, *name);
    struct eden_node *numbered = digits ? folder_find(folder, number) : NULL;
    if (numbered && numbered->type == EDEN_ALIAS)
        numbered = folder_find(folder, ((const struct alias *)numbered)->target);
    /* Only blocks and sub-blocks have labels, which the script or a release may have changed. */
    const bool has_labels =
        folder->archive_file || (folder->parent != folder && folder->parent->archive_file);
    if (!numbered || !has_labels || ((*name)[digits] && (*name)[digits] != '_'))
        return node;
    *name = number;
    return numbered;
}

bool place_find(struct arena *arena, struct eden_tree *tree, const char *path,
                struct eden_node **node, const char **bare_path, struct error *error)
{
    *node = &tree->root->node;
    *bare_path = "";
    for (path += strspn(path, "/"); *node && *path; path += strspn(path, "/")) {
        const size_t length = strcspn(path, "/");
        const char *name = arena_format(arena, "%.*s", (int)length, path);
        path += length;
        if ((*node)->type != EDEN_FOLDER) {
            *node = NULL;
            break;
        }
        /* An edit of what could not be listed would be lost in silence. */
        const struct folder *folder = folder_refresh_whole((struct folder *)*node, error);
        if (!folder)
            return false;
        *node = find_name(arena, folder, &name);
        *bare_path = join(arena, *bare_path, name);
    }
    return true;
}

const struct container_folder *place_container(const struct stored *stored)
{
    for (const struct folder *folder = stored->folder; folder->parent; folder = folder->parent) {
        const struct container_folder *container = container_folder_of(folder);
        if (container)
            return container->contents.form == CONTENTS_FOLDER ? NULL : container;
        if (folder->parent == folder)
            break;
    }
    return NULL;
}

const char *place_path_of_folder(struct arena *arena, const struct folder *folder)
{
    if (!folder->parent || folder->parent == folder)
        return "";
    return join(arena, place_path_of_folder(arena, folder->parent), folder->name);
}

const char *place_path(struct arena *arena, const struct stored *stored)
{
    const char *name = stored->name;
    if (stored->folder->archive_file)
        name = arena_format(arena, "%03u/%02u/raw.bin", pak_place_block(stored->place),
                            pak_place_sub_block(stored->place));
    return join(arena, place_path_of_folder(arena, stored->folder), name);
}
