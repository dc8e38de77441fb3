/* A PAK as folders of blocks and sub-blocks, with archive.json and index.html. */
#ifndef TREE_FOLDERS_PAK_FOLDER_H
#define TREE_FOLDERS_PAK_FOLDER_H

#include "tree/folders/containers.h"
#include "tree/node.h"

/* For a folder's `fill` function. */
bool pak_folder_fill(struct folder *folder, const struct pak *pak, const struct holding *holding,
                     struct error *error);

#endif
