/* A resource's scenes as its OBJ, MTL and GLB files need them, made once for all of those. */
#ifndef TREE_FOLDERS_ARRANGED_H
#define TREE_FOLDERS_ARRANGED_H

#include "tree/folders/resource.h"

/* The model with its scene arranged, pinned until arranged_release(). */
bool arranged_acquire(struct resource *resource, size_t index, struct model *model,
                      struct error *error);
void arranged_release(struct resource *resource);

#endif
