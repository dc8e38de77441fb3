/* The UV streams of PlayStation roads, and the order in which the renderer consumes them. */
#ifndef FORMAT_PSX_ROAD_H
#define FORMAT_PSX_ROAD_H

#include "format/road.h"

enum { CELL_UV_BYTES = 8 };

struct road_streams {
    uint32_t uvs[2]; /* the second is 0 for a twin road; the first too where they are unusable */
    uint32_t materials[2];   /* NFS5: a byte beside each packet */
    uint32_t grid_materials; /* V-Rally 2: a short for each cell, in grid order */
    uint32_t split;          /* columns of cells in the left half */
    enum uv_origin origin;
};

/* How many cells a stream feeds. */
uint32_t road_stream_cells(const struct road *road, const struct road_streams *streams,
                           size_t stream);

/* How many of the road's cells have UVs inside their material's rectangle; 0 if a stream is out of
 * bounds. */
size_t road_cells_inside(struct model_job *job, const struct road *road,
                         const struct road_streams *streams, uint64_t *digest);

/* Claims the streams, one set for each road, and adds the roads. */
void psx_roads_add(struct model_job *job, const struct roads *roads,
                   const struct road_streams *streams, struct chunks *chunks,
                   const struct error *why_unusable);

#endif
