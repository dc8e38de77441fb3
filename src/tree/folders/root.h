/* Opens a source: its content decides which kind of folder is the root. */
#ifndef TREE_FOLDERS_ROOT_H
#define TREE_FOLDERS_ROOT_H

#include "tree/tree.h"

/* As eden_open(), with the options parsed. */
struct eden_tree *root_open_path(const char *path, const struct options *options,
                                 struct eden_error *error);

/* As eden_open(), for a source that is no host file, as in the fuzzers.
 * It must outlive the tree. */
struct eden_tree *root_open_member(const struct member *source, const struct catalog *beside,
                                   const struct options *options, struct error *error);

#endif
