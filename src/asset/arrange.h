/* The work on a scene that only a model file needs, and that a listing or a preview is spared. */
#ifndef ASSET_ARRANGE_H
#define ASSET_ARRANGE_H

#include "asset/scene.h"
#include "base/arena.h"

/* Gives faces their alpha, sorts them by object and material, and drops empty objects and unused
 * materials. The result lies in `arena`, and shares the vertices of `scene`. */
const struct scene *scene_arrange(struct arena *arena, struct arena *scratch,
                                  const struct scene *scene);

#endif
