/* Where stored bytes lie: their path in the tree, and the container that must be rewritten. */
#ifndef TREE_EDITS_PLACES_H
#define TREE_EDITS_PLACES_H

#include "tree/folders/catalog_folder.h"
#include "tree/stored.h"

/* The node at a path in which a label counts only by its number, and that path with bare numbers.
 * Sets `node` to NULL if there is none, and fails only on a transient error. */
bool place_find(struct arena *arena, struct eden_tree *tree, const char *path,
                struct eden_node **node, const char **bare_path, struct error *error);

/* The innermost PAK, ZAP or disc around these bytes. NULL for a file of a folder, ZIP or 7z, and
 * for the source itself. */
const struct container_folder *place_container(const struct stored *stored);

/* From the root. */
const char *place_path_of_folder(struct arena *arena, const struct folder *folder);
const char *place_path(struct arena *arena, const struct stored *stored);

#endif
