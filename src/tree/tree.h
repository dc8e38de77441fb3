/* The lifetime of a tree. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "tree/node.h"

/* A tree with no root yet. The caller makes one as a child of `top`. */
struct eden_tree *tree_new(const struct options *options, struct error *error);

/* Also stops reading ahead, and closes any file that is still open. */
void tree_close(struct eden_tree *tree);

#endif
