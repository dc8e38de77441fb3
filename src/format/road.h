/* The road: in all three games a grid of vertices apart from the scenery,
 * owned by a scene object. */
#ifndef FORMAT_ROAD_H
#define FORMAT_ROAD_H

#include "format/models.h"

/* A track's scene objects. Each places one stretch of road and its scenery. */
struct chunks {
    struct records objects;
    struct vec3 *origins;
    struct box *bounds; /* of what has been read for each, in its own coordinates */
};

struct chunks chunks_of(struct solver *solver, struct records objects);

enum colour_format { COLOURS_RGBA8, COLOURS_PSX16, COLOURS_BY_ROOM };

/* Offsets of the pointers in a game's road record. */
struct road_format {
    uint32_t stride, positions, colours, surfaces;
    enum vertex_format vertex_format;
    enum colour_format colour_format;
};

struct road {
    uint32_t at, rows, columns, profile;
    uint32_t owner; /* NO_OWNER until one is known */
};

struct roads {
    const struct road_format *format;
    struct records records;
    struct road *items; /* with no rows where the record is empty or unsound */
};

static inline uint32_t road_cells(const struct road *road)
{
    return road->rows ? (road->rows - 1) * (road->columns - 1) : 0;
}

/* The stated identity of the counts, and vertices that are present. */
bool road_is_sound(struct span bytes, const struct road_format *format, uint32_t at);

/* Claims each road's vertices and surface flags. */
struct roads roads_read(struct model_job *job, const struct road_format *format,
                        struct records records);

/* For the games that state no link between objects and roads. */
void roads_find_owners(struct model_job *job, struct roads *roads, const struct chunks *chunks);

/* Returns the material of a cell, and sets the UVs of its corners: TL, TR, BL, BR. */
typedef uint32_t cell_painter(struct model_job *job, const struct road *road, uint32_t cell,
                              struct corner *corners, void *context);

/* Call once all else that the roads point to is claimed. Grows the chunks' bounds. */
void roads_add(struct model_job *job, const struct roads *roads, struct chunks *chunks,
               cell_painter *paint, void *context);

#endif
