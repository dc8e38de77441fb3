/* Tells whether an offered file differs from the tree's, and whose stored bytes it would change. */
#ifndef TREE_EDITS_OFFER_H
#define TREE_EDITS_OFFER_H

#include "tree/edits/edits.h"

/* Whether the file has other pixels or samples than this picture or sound of a tree. Sets `home`,
 * unless that is NULL, to the resource whose bytes those are. */
bool offer_compare(struct eden_node *node, struct edit file, bool *differs, struct resource **home,
                   struct error *error);

#endif
