/* Packs the tiles that a PlayStation model uses into one texture. */
#ifndef ASSET_ATLAS_H
#define ASSET_ATLAS_H

#include "asset/scene_builder.h"

struct atlas {
    struct tile *tiles; /* as they were added, by which equal ones are recognised */
    size_t count;
};

/*
 * A stand-in material for faces of this tile. Their UVs are in texels from the tile's corner until
 * atlas_finish(), and may lie outside it.
 */
uint32_t atlas_material(struct atlas *atlas, struct scene_builder *builder, struct tile tile);

/* Grows each tile to hold its faces, packs them with the materials' swatches,
 * and gives the faces their real UVs and materials. */
void atlas_finish(const struct atlas *atlas, struct scene_builder *builder,
                  const char *texture_name);

#endif
