/* The kinds that only a whole block shows: which model is which level of detail. */
#ifndef TREE_FOLDERS_DETAIL_LEVELS_H
#define TREE_FOLDERS_DETAIL_LEVELS_H

#include "tree/folders/resource.h"

/* Call once all of the block's resources are probed. */
void detail_levels_name(const struct block *block);

#endif
