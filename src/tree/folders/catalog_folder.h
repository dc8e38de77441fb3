/*
 * A folder of stored files, each with what decodes from it beside it. A file that is a container
 * opens into another such folder, or into a PAK's.
 */
#ifndef TREE_FOLDERS_CATALOG_FOLDER_H
#define TREE_FOLDERS_CATALOG_FOLDER_H

#include "tree/folders/containers.h"
#include "tree/folders/gallery_root.h"

struct folder *catalog_folder_new(struct folder *parent, const char *place,
                                  const struct catalog *catalog);

struct container_folder {
    struct catalog_folder files; /* with no catalog, for a PAK */
    const struct container *container;
    struct holding holding;
    struct contents contents;
    bool is_open; /* from the start, so that `contents` lies in another arena */
};

/* NULL for a folder of another kind. */
const struct container_folder *container_folder_of(const struct folder *folder);

/* If `contents` is NULL, the container is opened when the folder is first listed. */
struct folder *container_folder_new(struct folder *parent, const char *place,
                                    const struct container *container,
                                    const struct holding *holding, const struct contents *contents);

#endif
