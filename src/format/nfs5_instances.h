/* NFS5's props and sprites. Only the sizes of their records are stated. */
#ifndef FORMAT_NFS5_INSTANCES_H
#define FORMAT_NFS5_INSTANCES_H

#include "format/psx_scenery.h"

enum { PROP_BYTES = 40, RUNTIME_SPRITE_BYTES = 20 };

/* Each instance's parent is its object. What does not resolve is a gap in the report. */
void nfs5_add_props(struct model_job *job, const struct scenery *scenery,
                    const struct records *props, struct psx_painter *painter);
void nfs5_add_sprites(struct model_job *job, const struct scenery *scenery,
                      const struct records *runtime);

#endif
