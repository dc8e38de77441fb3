/* The layouts of one archive: solved once each, and printed as a layout file. */
#ifndef TREE_FOLDERS_LAYOUTS_H
#define TREE_FOLDERS_LAYOUTS_H

#include "tree/folders/resource.h"

/* Pools the models of these blocks, and gives `folder` their layout files. Reads nothing. */
void layouts_attach(struct folder *parent, struct folder *folder, struct block *const *blocks,
                    size_t count);

#endif
