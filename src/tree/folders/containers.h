/* The table of things that hold other files. Content decides, never a name. */
#ifndef TREE_FOLDERS_CONTAINERS_H
#define TREE_FOLDERS_CONTAINERS_H

#include "archive/disc/wrapper.h"
#include "archive/eden/pak.h"

struct container;

/* A cue sheet, or the like of another ripper. */
struct sheet {
    const struct container *container;
    struct placed placed;
};

/* A file that may be a container, and where it lies. */
struct holding {
    struct placed placed;
    struct stored *stored; /* the file in the tree; NULL for the source */
    bool is_source;
    bool is_on_host; /* so that reading its end is cheap */
    bool ignore_crc;
    struct folder *scripts;    /* from scripts_new(), for the same `beside` */
    const struct sheet *sheet; /* that names it, or NULL */
};

/* Either a PAK or a catalog of files. */
struct contents {
    enum { CONTENTS_FOLDER, CONTENTS_PAK, CONTENTS_ZAP, CONTENTS_DISC } form;
    struct pak pak;
    const struct catalog *catalog;
};

/* Sets `found` to NULL if the file is no container. Fails only on a transient error. */
bool containers_identify(const struct holding *holding, const struct container **found,
                         struct error *error);

/* A part of a disc opens as its sheet does, and alone only where that fails. */
bool container_open(struct arena *arena, const struct container *container,
                    const struct holding *holding, struct contents *contents, struct error *error);

bool container_is_pak(const struct container *container);
bool container_is_disc(const struct container *container);
/* Sectors with no table of tracks, plain or as ECM. */
bool container_is_image(const struct container *container);
bool container_is_sheet(const struct container *container);

/* Adds the files beside a sheet that it names, and reads none of them. Fails only on a transient
 * error. */
bool sheet_find_parts(struct arena *arena, const struct sheet *sheet, struct members *parts,
                      struct error *error);

/* For a part that has not been looked at: a disc, if its sheet opens or it has a volume. */
extern const struct container *const container_of_part;
/* ZIP and 7z. */
extern const struct container *const container_of_bundle;

#endif
