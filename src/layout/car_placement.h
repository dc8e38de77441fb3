/* Where a PlayStation car's mesh record keeps its matrix and translation,
 * judged by the car's box. */
#ifndef LAYOUT_CAR_PLACEMENT_H
#define LAYOUT_CAR_PLACEMENT_H

#include "layout/mesh.h"

struct car_placement {
    uint32_t matrix, translation; /* offsets in the mesh record */
    const char *box_order;
    struct ballot ballot; /* over 0.7 only for an exact fit */
};

/* `box_at` is where the car keeps the six shorts of its box. */
struct car_placement car_placement_search(struct solver *solver, const struct mesh_set *set,
                                          uint32_t mesh_stride, uint32_t box_at);

bool car_placement_decide(struct solver *solver, const struct car_placement *placement,
                          struct error *why);

struct transform car_placement_of(const struct solver *solver,
                                  const struct car_placement *placement, const struct mesh *mesh);

#endif
