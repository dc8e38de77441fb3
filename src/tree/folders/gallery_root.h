/* The page of a disc or game folder, which links to what its folders hold. */
#ifndef TREE_FOLDERS_GALLERY_ROOT_H
#define TREE_FOLDERS_GALLERY_ROOT_H

#include "tree/folders/containers.h"
#include "tree/folders/resource.h"

/* A member of a folder, and what the listing has already found out about it. */
struct exhibit {
    const char *name;
    const struct eden_node *node; /* NULL if it is not listed */
    struct eden_entry beside;     /* the first that is derived from it, if any */
    const struct container *container;
    const struct resource *resource;
    bool is_repeat;
    /* Of a folder: one more than its members, or 0 until they are counted. It is kept so that the
     * page comes out the same after eviction, even if the host's folder has changed. */
    atomic_size_t weight;
};

/* A folder of stored files. */
struct catalog_folder {
    struct folder folder;
    const struct catalog *catalog;
    struct exhibit *exhibits; /* not valid if the folder `has_failed` */
    size_t exhibit_count;
};

/* For the folder's `fill`, once all else is added. A stored file of the page's name wins. */
void gallery_root_add(struct catalog_folder *root);

#endif
