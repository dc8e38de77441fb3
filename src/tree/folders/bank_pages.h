/* The PNG files of the pages that a model takes from a bank. */
#ifndef TREE_FOLDERS_BANK_PAGES_H
#define TREE_FOLDERS_BANK_PAGES_H

#include "tree/folders/derived.h"

/* `texture` is of a model in this block, and is not an atlas. */
struct eden_node *bank_page_find(const struct block *block, const struct texture *texture,
                                 struct error *error);

/* Calls the file's `make`, with deflated pages for a GLB coming through the cache, since several
 * models share them. */
bool bank_pages_lend_and_make(struct buffer *out, struct derived file, struct error *error);

#endif
