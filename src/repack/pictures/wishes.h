/* Traces edited pixels back to the texels that they show. */
#ifndef REPACK_PICTURES_WISHES_H
#define REPACK_PICTURES_WISHES_H

#include "repack/pictures/canvas.h"

/* That a texel should have a colour when it is seen through one palette. */
struct wish {
    const struct tile *tile;
    uint32_t cell;
    uint32_t colour; /* as painted, but with the alpha of `word` */
    uint16_t word;
    uint16_t painting;
    bool is_in_margin; /* outside the material's own rectangle */
    /* To paint that reaches the texel through another palette: because that is from the same
     * painting, or because this tile has only been recoloured and asks for no new index. */
    bool may_give_way;
};

struct wishes {
    struct wish *items;
    size_t count;
};

/* Adds the wishes of one painting, and sets at once the pixels that need no palette. `is_stored`
 * marks the pixels that have a texel behind them. */
bool wishes_gather(struct canvas *canvas, size_t painting, bool *is_stored, struct wishes *wishes);

/* Refuses paintings that disagree, and leaves one wish for each texel and palette, by palette. */
bool wishes_settle(const struct canvas *canvas, struct wishes *wishes);

#endif
