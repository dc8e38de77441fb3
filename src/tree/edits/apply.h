/* Turns the changes that bear on one sub-block or file into its new bytes. */
#ifndef TREE_EDITS_APPLY_H
#define TREE_EDITS_APPLY_H

#include "tree/edits/edits.h"

/* All `changes` have the same `stored`. */
bool changes_apply(struct eden_edits *edits, struct change *const *changes, size_t count,
                   struct span *bytes, struct error *error);

#endif
