/* The games' units are unstated, so a scale to about metres is taken from what the models depict.
 */
#ifndef MODEL_DECODE_SCALE_H
#define MODEL_DECODE_SCALE_H

#include "asset/asset.h"
#include "model/solve/solve.h"

/* The median length of the sample's cars, or width of its roads, in the game's units. 0 if it shows
 * none. */
double scale_measure(struct arena *arena, const struct model_format *format,
                     const struct layout *layout, const struct sample *samples, size_t count);

/* Sets the model's scale from that measure, or else from its own size, and reports it as assumed.
 */
void scale_assume(struct model *model, double measure);

#endif
