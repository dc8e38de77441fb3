/* Whether a ZIP or 7z stands for the one disc that it holds. */
#ifndef TREE_FOLDERS_LONE_DISC_H
#define TREE_FOLDERS_LONE_DISC_H

#include "tree/folders/containers.h"

/* Opens a bundle as that disc, if it holds no other container, and otherwise as a folder. */
bool open_bundle_or_its_disc(struct arena *arena, const struct holding *holding,
                             struct contents *contents, struct error *error);

#endif
