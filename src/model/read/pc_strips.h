/* Adds the triangle strips of V-Rally 2 PC to a scene. */
#ifndef MODEL_READ_PC_STRIPS_H
#define MODEL_READ_PC_STRIPS_H

#include "model/read/reading.h"

/* Where a mesh's vertices went in the builder. Cars index normals and colours alike. */
struct strip_vertices {
    uint32_t first_position;
    uint32_t first_normal, normal_count;
    struct span colours;
};

/* Leaves out connectors and collinear triangles, which still count towards the winding. */
void strips_add(struct reading *reading, struct strips strips,
                const struct strip_vertices *vertices, uint32_t material);

/* Whether UVs run to 1 or to 256 is unstated; their magnitude decides. Call after the last face. */
void strips_settle_uvs(struct reading *reading);

#endif
