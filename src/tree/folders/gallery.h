/* index.html: the page in gallery/, around a list of what it is to show. */
#ifndef TREE_FOLDERS_GALLERY_H
#define TREE_FOLDERS_GALLERY_H

#include "base/json.h"
#include "media/format.h"
#include "tree/node.h"

#define GALLERY_NAME "index.html"

/*
 * Adds the page's entries, whose keys gallery/main.js describes, to `entries`, and any remarks to
 * `notes`. It must give the same each time that it succeeds, and fails only on a transient error.
 */
typedef bool gallery_lister(void *context, struct buffer *out, json_t *entries, json_t *notes,
                            struct error *error);

/* `list` is not called until the page is opened or its size is needed. */
struct eden_node *gallery_new(struct folder *parent, gallery_lister *list, void *context);

/* Describes a resource's folder. Takes over `path`. */
json_t *gallery_part(struct buffer *out, json_t *path, const struct probe *probe);

#endif
