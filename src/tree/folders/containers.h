/* The table of things that hold other files: PAK, ZAP and disc images. Content decides, never a
 * name. */
#ifndef TREE_FOLDERS_CONTAINERS_H
#define TREE_FOLDERS_CONTAINERS_H

#include "archive/catalog.h"
#include "archive/eden/pak.h"

/* A file that may be a container, and where it lies. */
struct holding {
    const char *name; /* as stored */
    const struct source *file;
    const struct catalog *beside;
    bool ignore_crc;
    struct folder *scripts; /* from scripts_new(), for the same `beside` */
};

/* Either a PAK or a folder of files. */
struct contents {
    struct pak pak;
    const struct catalog *catalog;
};

struct container {
    /* NULL for a format with no signature: `open` must then be cheap, and fail with CAUSE_FOREIGN
     * on any other file. */
    bool (*recognise)(struct arena *arena, struct span head);
    bool (*open)(struct arena *arena, const struct holding *holding, struct contents *contents,
                 struct error *error);
    /* Adds the files beside it that it is made of. NULL for a format that is one file. */
    bool (*find_parts)(struct arena *arena, const struct source *file, const struct catalog *beside,
                       struct members *parts, struct error *error);
};

/* Sets `found` to NULL if the file is no container. Fails only on a transient error. */
bool containers_identify(const struct holding *holding, const struct container **found,
                         struct error *error);

/* Sets `is_private` if one of the container's parts is. Fails only on a transient error. */
bool containers_check_parts(const struct holding *holding, const struct container *container,
                            bool *is_private, struct error *error);

#endif
