/* info.json, whose keys edenfs-tree(7) describes. */
#ifndef TREE_FOLDERS_INFO_H
#define TREE_FOLDERS_INFO_H

#include "tree/folders/resource.h"

/* The name of the main file that is derived from an item. */
typedef struct file_name item_namer(const struct asset *asset, enum item item, size_t index);

/* Fails only on a transient error. */
bool info_append(struct buffer *out, const struct resource *resource, const struct decoded *decoded,
                 item_namer *name_of, struct error *error);

#endif
