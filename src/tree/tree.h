/* Opens and closes a tree. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "tree/node.h"

struct eden_tree *tree_open(const char *path, const struct options *options, struct error *error);

/* For a source that is already in hand, as in the fuzzers. It must outlive the tree. */
struct eden_tree *tree_open_member(const struct member *source, const struct catalog *beside,
                                   const struct options *options, struct error *error);

/* No file may be open. */
void tree_close(struct eden_tree *tree);

#endif
