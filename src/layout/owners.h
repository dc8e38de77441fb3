/* Which scene object owns each road and each group, where the link is unstated. */
#ifndef LAYOUT_OWNERS_H
#define LAYOUT_OWNERS_H

#include "asset/geometry.h"
#include "layout/solver.h"

#define NO_OWNER UINT32_MAX

/* The middles of a road's first and last rows, in its own coordinates. */
struct road_ends {
    struct vec3 first, last;
    double width;
};

/* Fills `owners`, one for each road. Roads that are placed rightly meet end to end. */
bool road_owners_solve(struct solver *solver, const struct records *objects,
                       const struct vec3 *origins, const struct records *roads,
                       const struct road_ends *ends, uint32_t *owners, struct error *why);

enum { MOST_GROUP_LINKS = 4 };

struct group_table {
    struct records groups;
    uint32_t *owners;
    struct field links[MOST_GROUP_LINKS];
    size_t link_count;
};

/* Tries `at` as the start of a table of groups: fields of the objects must land on its entries. */
bool group_table_try(struct solver *solver, const struct records *objects, uint32_t at,
                     uint32_t stride, uint32_t room, struct group_table *table);

#endif
