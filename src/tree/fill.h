/* Fills a folder on first use. */
#ifndef TREE_FILL_H
#define TREE_FILL_H

#include "tree/node.h"

/* A folder that cannot be filled gets an error.txt instead, so this fails only on a transient
 * error. */
bool folder_ensure_filled(struct folder *folder, struct error *error);

/* The folder's newest successor, or the folder itself. */
struct folder *folder_latest(const struct folder *folder);

/* The newest filling, after a new attempt at any gaps. NULL on a transient error. */
struct folder *folder_refresh(struct folder *folder, struct error *error);

/* The same, but NULL also while a gap remains, with its cause. */
struct folder *folder_refresh_whole(struct folder *folder, struct error *error);

#endif
