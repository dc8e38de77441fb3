/* What the three track formats share: roads and scenery, each placed by the object that owns it. */
#ifndef MODEL_READ_TRACK_H
#define MODEL_READ_TRACK_H

#include "model/read/reading.h"
#include "model/roads.h"

/* Returns the material of a cell, and sets the UVs of its corners: TL, TR, BL, BR. */
typedef uint32_t cell_painter(struct reading *reading, const struct road *road,
                              const struct road_paint *paint, uint32_t cell, struct corner *corners,
                              void *context);

struct track_painter {
    cell_painter *paint_cell;
    run_adder *add_run;
    const char *const *labels; /* for each object, or NULL */
    void *context;
};

/* False if the track has no objects to place anything by. */
bool track_add(struct reading *reading, const struct track_painter *painter);

#endif
