/* Serves a derived file: decodes its resource, then makes or streams the file. */
#ifndef TREE_FOLDERS_DERIVED_NODE_H
#define TREE_FOLDERS_DERIVED_NODE_H

#include "tree/folders/derived.h"

/* `decoded` is NULL for a file that is listed beside a loose one, before that is decoded. */
struct eden_node *derived_node_new(struct folder *parent, struct resource *resource,
                                   const struct decoded *decoded, const struct derived_type *type,
                                   size_t index);

/* False for a file of another kind. */
bool derived_node_origin(const struct eden_node *node, struct resource **resource,
                         const struct derived_type **type, size_t *index);

/* Decodes the resource, which stays pinned until resource_release(). */
bool derived_node_acquire(const struct eden_node *node, struct derived *file, struct error *error);

#endif
