/* The triangle strips of V-Rally 2 PC, shared by its cars and its tracks. */
#ifndef FORMAT_STRIPS_H
#define FORMAT_STRIPS_H

#include "format/models.h"

enum { STRIP_DESCRIPTOR_BYTES = 16 };

struct strips {
    enum run_state state;
    uint32_t at, count, corners;
    uint8_t page;
    bool textured;
    /* Only strips_read() finds these, and the last only in a car. */
    uint32_t bytes, triangles, highest;
};

struct strips strips_describe(struct span bytes, uint32_t descriptor, bool is_track);

/* Also walks the stream. Unknown where the stream leaves the resource. */
struct strips strips_read(struct solver *solver, uint32_t descriptor, bool is_track);

/* Fills `faces`, which has room for `triangles`. Returns how many are no connectors. */
uint32_t strips_faces(struct span bytes, const struct strips *strips, struct face *faces);

/* Where a mesh's vertices went in the builder. Cars index normals and colours alike. */
struct strip_vertices {
    uint32_t first_position;
    uint32_t first_normal, normal_count;
    struct span colours;
};

/* Leaves out connectors and collinear triangles, which still count towards the winding. */
void strips_add(struct model_job *job, const struct strips *strips,
                const struct strip_vertices *vertices, uint32_t material);

/* Whether UVs run to 1 or to 256 is unstated; their magnitude decides. Call after the last face. */
void strips_settle_uvs(struct model_job *job);

#endif
