/* The table of things that hold other files: PAK, ZAP and disc images. Content decides, never a
 * name. */
#ifndef TREE_CONTAINERS_H
#define TREE_CONTAINERS_H

#include "archive/eden/pak.h"
#include "tree/node.h"

/* A file that may be a container, and where it lies. */
struct holding {
    const char *name; /* as stored */
    const struct source *file;
    const struct catalog *beside;
    bool ignore_crc;
};

/* Either a PAK or a folder of files. */
struct contents {
    struct pak pak;
    const struct catalog *catalog;
    struct members parts; /* the files beside it that it is made of */
};

struct container {
    /* NULL where only opening tells, which then is cheap and fails with CAUSE_FOREIGN. */
    bool (*recognise)(struct arena *arena, struct span head);
    bool (*open)(struct arena *arena, const struct holding *holding, struct contents *contents,
                 struct error *error);
};

/* Sets `found` to NULL if the file is no container. Fails only on a transient error. */
bool containers_identify(const struct holding *holding, const struct container **found,
                         struct error *error);

/* With no `contents` it is opened when it is first listed. */
struct folder *container_folder_new(struct folder *parent, const char *place,
                                    const struct container *container,
                                    const struct holding *holding, const struct contents *contents);

struct folder *catalog_folder_new(struct folder *parent, const char *place,
                                  const struct catalog *catalog);

/* These fill a folder that is being listed. */
bool catalog_fill(struct folder *folder, const struct catalog *catalog, struct error *error);
bool pak_fill(struct folder *folder, const struct pak *pak, const struct holding *holding,
              struct error *error);

#endif
