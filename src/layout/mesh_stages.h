/* The stages of the mesh search, which only mesh*.c call. */
#ifndef LAYOUT_MESH_STAGES_H
#define LAYOUT_MESH_STAGES_H

#include "layout/mesh.h"

/* No PlayStation mesh has more vertices. */
enum { MOST_PACKET_VERTICES = 4096 };

struct face read_face(struct span bytes, const struct packet_kind *kind, struct spread indices,
                      uint32_t packet);
bool face_is_proper(struct face face, size_t corners);
uint32_t face_highest(struct face face);

/* Chooses `indices`. A group that does not resolve keeps a width of 0. */
void indices_solve(struct solver *solver, const struct mesh_set *set, struct mesh_layout *layout);
/* Reads the faces of every drawn run, and marks those of an unresolved group as unknown. */
void indices_apply(struct solver *solver, struct mesh_set *set, const struct mesh_layout *layout);

bool vertices_solve(struct solver *solver, const struct mesh_format *format, struct mesh_set *set,
                    struct mesh_layout *layout, struct error *why);
/* Gives each run its pool. False if one is out of bounds. */
bool vertices_apply(struct solver *solver, struct mesh_set *set, const struct mesh_layout *layout);

/* The largest share, at any level from `first_level` on, of lists that go on past their count. */
double share_going_on(struct solver *solver, const struct mesh_format *format,
                      const struct mesh_result *result, size_t first_level);

#endif
