/* How a resource shows in the tree. */
#ifndef TREE_FOLDERS_RESOURCE_FOLDER_H
#define TREE_FOLDERS_RESOURCE_FOLDER_H

#include "tree/folders/resource.h"

/* raw.bin, info.json and all that decodes. */
struct folder *resource_folder_new(struct folder *parent, struct resource *resource);
struct folder *resource_folder_of_file(struct folder *parent, struct resource *resource);

/* Probes a loose file, as a block's only resource. Its `format` is NULL if nothing decodes. */
struct resource *resource_of_file(struct folder *parent, const char *name, struct stored *stored,
                                  struct error *error);

/* Adds what decodes from a loose file beside it: NAME.png, NAME.d and so on. */
void resource_add_beside(struct folder *folder, const char *name, struct resource *resource);

#endif
