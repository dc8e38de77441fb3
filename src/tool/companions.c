#include "tool/companions.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A stored file is left as it is, whatever it is called. */
static bool is_made(const struct eden_entry *entry, const char *pattern)
{
    const enum eden_type type = eden_type(entry->node);
    return type != EDEN_STORED && type != EDEN_FOLDER && fnmatch(pattern, entry->name, 0) == 0;
}

bool is_self_contained(const struct eden_entry *entry)
{
    return !is_made(entry, "*.obj") && !is_made(entry, "*.mtl") && !is_made(entry, "*.html");
}

bool companions_have(struct companions companions, const struct eden_node *node)
{
    for (size_t i = 0; i < companions.count; i++)
        if (companions.nodes[i] == node)
            return true;
    return false;
}

static void add_node(struct companions *companions, const struct eden_node *node)
{
    if (companions_have(*companions, node))
        return;
    companions->nodes = cli_need(
        reallocarray(companions->nodes, companions->count + 1, sizeof(struct eden_node *)));
    companions->nodes[companions->count++] = node;
}

/* Returns the node at the end of the path, which it cuts up. */
static struct eden_node *add_path(struct companions *companions, struct eden_node *node, char *path,
                                  struct eden_error *error)
{
    while (node && path) {
        node = eden_lookup(node, strsep(&path, "/"), error);
        if (node)
            add_node(companions, node);
    }
    return node;
}

static bool add_textures(struct companions *companions, struct eden_node *folder,
                         struct eden_node *mtl, struct eden_error *error)
{
    struct eden_file *file = eden_file_open(mtl, error);
    if (!file)
        return false;
    size_t size = 0;
    const char *bytes = eden_file_view(file, 0, SIZE_MAX, &size);
    char *const text = cli_format("%.*s", (int)size, size ? bytes : "");
    eden_file_close(file);
    bool done = true;
    for (char *rest = text; rest && done;) {
        char *line = strsep(&rest, "\n");
        if (fnmatch("map_* *", line, 0) == 0)
            done = add_path(companions, folder, strrchr(line, ' ') + 1, error) != NULL;
    }
    free(text);
    return done;
}

bool companions_add(struct companions *companions, struct eden_node *folder,
                    const struct eden_entry *entry, struct eden_error *error)
{
    if (!is_made(entry, "*.obj"))
        return true;
    char *name = cli_format("%.*s.mtl", (int)(strlen(entry->name) - strlen(".obj")), entry->name);
    struct eden_node *mtl = add_path(companions, folder, name, error);
    free(name);
    return mtl && add_textures(companions, folder, mtl, error);
}

struct companions companions_copy(struct companions companions)
{
    struct companions copy = {0};
    for (size_t i = 0; i < companions.count; i++)
        add_node(&copy, companions.nodes[i]);
    return copy;
}

void companions_free(struct companions companions)
{
    free(companions.nodes);
}
