/* Binds the material mappings of a PlayStation model to the pixels and palettes of its bank. */
#ifndef MODEL_READ_TILES_H
#define MODEL_READ_TILES_H

#include "media/bank.h"
#include "model/materials.h"

/* One for each mapping, with no page where it lies outside the bank. NULL if none can be drawn. */
const struct tile *tiles_read(struct survey *survey, const struct bank *bank, struct error *why);

/* One more, once tiles_read() has succeeded. */
struct tile tile_of_mapping(struct survey *survey, const struct bank *bank,
                            const struct mapping *mapping);

#endif
