/* Sorts faces by the texels that they cover, since a viewer draws blended ones out of order. */
#ifndef ASSET_FACE_ALPHA_H
#define ASSET_FACE_ALPHA_H

#include "asset/scene_builder.h"

/* Moves each face that covers a clear texel to a material NAME_cut_out, and each that covers a
 * translucent one to NAME_blended. Every texture must have one material, and UVs must be final. */
void face_alpha_settle(struct scene_builder *builder);

#endif
