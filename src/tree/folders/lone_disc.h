/* Whether a ZIP or 7z stands for the one disc that it holds. */
#ifndef TREE_FOLDERS_LONE_DISC_H
#define TREE_FOLDERS_LONE_DISC_H

#include "tree/folders/containers.h"

/* container_open(), except that a bundle with one disc and no other container opens as the disc. */
bool open_container_or_its_disc(struct arena *arena, const struct container *container,
                                const struct holding *holding, struct contents *contents,
                                struct error *error);

#endif
