/* Finds the script that names a PAK's blocks. */
#ifndef TREE_FOLDERS_PAK_LABELS_H
#define TREE_FOLDERS_PAK_LABELS_H

#include "tree/folders/containers.h"
#include "tree/node.h"

struct label {
    const char *text;   /* as stored, or NULL */
    const char *origin; /* the script's name, or "build path" */
};

/* Fills in the labels that a script gives, with strings in the folder's arena. Fails if there may
 * be a script, but it cannot be read or does not fit. */
bool pak_labels_from_scripts(struct folder *folder, const struct pak *pak,
                             const struct holding *holding, struct label *labels,
                             struct error *error);

#endif
