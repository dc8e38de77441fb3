/* A small z-buffered rasteriser, for previews. */
#ifndef EXPORT_RASTER_H
#define EXPORT_RASTER_H

#include "export/spans.h"

/* Clears the canvas first. `points` has the pixel and the depth of each position, and `sheets` each
 * texture. False past LIMIT_PREVIEW_PIXELS. */
bool raster_draw(struct canvas *canvas, const struct scene *scene, const struct vec3 *points,
                 const struct sheet *sheets);

#endif
