/* Everything that shows a resource's texels through a palette. */
#ifndef REPACK_PICTURES_USERS_H
#define REPACK_PICTURES_USERS_H

#include "repack/pictures/canvas.h"

struct user {
    struct tile tile;
    const struct picture *picture; /* the page or TIM that it is on; NULL for a tile of an atlas */
    bool is_in_edited_atlas;
};

struct users {
    struct user *items;
    size_t count;
    bool is_incomplete;
};

struct users users_find(const struct canvas *canvas, const struct asset *const *assets,
                        size_t asset_count);

/* A TIM is one tile, which does not wrap. */
struct tile tile_of_tim(const struct image *image);

/* `layer` is the tile's page or its upper layer. NO_CELL where that has no such texel. */
uint32_t tile_cell(const struct canvas *canvas, const struct tile *tile, const struct image *layer,
                   uint32_t column, uint32_t row);

/* Whether they are of the same rectangle, margins aside. */
bool tiles_coincide(const struct tile *a, const struct tile *b);

#endif
