/* For the files that make seeded designs. */
#ifndef WRITER_DESIGNER_H
#define WRITER_DESIGNER_H

#include "writer/design.h"

enum { DETAILED_MATERIALS_A_PAGE = 12 };

struct designer {
    struct design design;
    struct rng *rng;
    int first_material, material_choice; /* what the current mesh draws from, if not from all */
};

/* Any of the eight ways to lay a rectangle, or a part of one, on the face. */
void designer_paint_with(struct designer *designer, struct face_design *face, int material);
void designer_paint(struct designer *designer, struct face_design *face);

/* Turns a grid's quads into a mix of quads and triangles, each with a look. */
const struct mesh_design *designer_finish(struct designer *designer,
                                          const struct mesh_design *grid);

/* A barrel along z, open at both ends and along one seam. */
const struct mesh_design *designer_barrel(struct designer *designer, struct point radius, int rows,
                                          int columns, double lift);

void designer_vary_matrix(struct designer *designer, struct placed_mesh *placed);

void designer_add_car(struct designer *designer, int detail);
void designer_add_track(struct designer *designer, int detail);

#endif
