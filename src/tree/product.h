/* The files that are made from a decoded resource, and their names. */
#ifndef TREE_PRODUCT_H
#define TREE_PRODUCT_H

#include "tree/resource.h"

enum product_kind {
    PRODUCT_INFO,
    PRODUCT_PICTURE,
    PRODUCT_SOUND,
    PRODUCT_MOVIE,
    PRODUCT_OBJ,
    PRODUCT_MTL,
    PRODUCT_GLB,
    PRODUCT_PREVIEW,
    PRODUCT_ATLAS,
};

/* `index` is of the picture, sound or model. */
struct product {
    enum product_kind kind;
    size_t index;
};

struct product_name {
    char text[48];
};

struct product_name product_name(const struct asset *asset, struct product product);

/* `decoded` is NULL for a file that is listed beside a loose one, on the probe's word. */
struct eden_node *product_file(struct folder *parent, struct resource *resource,
                               const struct decoded *decoded, struct product product);

/* info.json. Fails only on a transient error. */
bool info_append(struct buffer *out, const struct resource *resource, const struct decoded *decoded,
                 struct error *error);

#endif
