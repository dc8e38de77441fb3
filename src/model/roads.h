/* The road: in all three games a grid of vertices apart from the scenery, owned by an object. */
#ifndef MODEL_ROADS_H
#define MODEL_ROADS_H

#include "model/uvs.h"

struct road {
    uint32_t at, rows, columns; /* no rows where the record is empty or unsound */
    bool is_reversed, is_unsound;
    uint32_t positions, colours, surfaces; /* 0 for an array that is not there */
    uint32_t owner;                        /* NO_OWNER until one is known */
};

static inline uint32_t road_cells(const struct road *road)
{
    return road->rows ? (road->rows - 1) * (road->columns - 1) : 0;
}

/* One record, which must keep the stated identity of its counts and have its vertices. */
struct road road_read(const struct survey *survey, uint32_t at);

/* Reads and claims the table of roads, and their arrays but for colours and PlayStation UVs. */
const char *roads_read(struct survey *survey);

/* The object that owns each road. NULL if links miss the table, or give a road two owners. */
const uint32_t *road_owners_read(struct survey *survey);

/* Where a road's cells get their UVs and materials from. */
struct road_paint {
    uint32_t uvs[2];       /* the first is 0 where they are unusable; the second for one stream */
    uint32_t materials[2]; /* NFS5: a byte for each UV packet. Else one array in grid order. */
    uint32_t split;        /* columns of cells in the left half */
};

struct road_paint road_paint_read(const struct survey *survey, const struct road *road);
void road_paint_claim(struct survey *survey, const struct road *road,
                      const struct road_paint *paint);

/* A PlayStation cell's material, and its UVs from that one's rectangle: TL, TR, BL, BR. */
uint32_t psx_cell_read(const struct survey *survey, const struct road *road,
                       const struct road_paint *paint, uint32_t cell, struct uvs *local);

/* A PC cell's entry in the road map, and its UVs in the same order. */
uint32_t pc_cell_read(const struct survey *survey, const struct road_paint *paint, uint32_t cell,
                      float u[4], float v[4]);

#endif
