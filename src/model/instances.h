/* NFS5's props and sprites. Only the sizes of their records are stated. */
#ifndef MODEL_INSTANCES_H
#define MODEL_INSTANCES_H

#include "model/records.h"

enum { BILLBOARD_BYTES = 20, PLACEMENT_BYTES = 8, PLACEMENT_ANGLE = 6 };

struct vec3 position_read(struct span bytes, uint64_t at);

/* Reads and claims the mesh of each prop, as far as its runs. */
const char *prop_meshes_read(struct survey *survey);

/* Lists the billboards of the scenery's runs. Each one's parent is its mesh. */
const char *billboards_read(struct survey *survey);

/* Finds and claims the billboard of each runtime sprite. */
const char *runtime_billboards_read(struct survey *survey);

/* The objects, groups or meshes that point to placements. */
const struct records *placement_holders(const struct survey *survey);

/* Reads and claims the placements. Each one's parent is the billboard that it pairs with. */
const char *placements_read(struct survey *survey);

/* The object in whose coordinates a local billboard stands, or NO_OWNER. */
uint32_t billboard_owner(const struct survey *survey, size_t billboard);

#endif
