/* The 12- and 16-byte faces of PlayStation tracks, whose field order is unstated. */
#ifndef FORMAT_PSX_SCENERY_H
#define FORMAT_PSX_SCENERY_H

#include "format/scenery.h"

enum { TYPE_SPRITE = 7 };

struct psx_painter {
    struct uv_layout layouts[INDEX_GROUPS];
    struct error why[INDEX_GROUPS];
};

struct scenery *psx_scenery_new(struct model_job *job, struct chunks *chunks);

/* Finds the UVs and materials of the resolved scenery, and adds it. */
void psx_scenery_add(struct model_job *job, const struct scenery *scenery, bool origin_is_stated,
                     struct psx_painter *painter);

/* A run_adder whose context is the painter. */
void psx_scenery_add_run(struct model_job *job, const struct run *run, uint32_t first_position,
                         void *context);

#endif
