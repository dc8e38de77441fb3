/* For the files that write one GLB. */
#ifndef EXPORT_GLB_WRITER_H
#define EXPORT_GLB_WRITER_H

#include "asset/scene.h"
#include "base/json.h"

/* Each is one buffer view, which all primitives share. */
enum { POSITIONS, NORMALS, UVS, COLOURS, SURFACES, INDICES, STREAMS };

struct glb_writer {
    struct buffer *out;
    const struct scene *scene;
    float scale;
    bool turns_about; /* so that a car's nose points to +Z */
    struct buffer streams[STREAMS];
    json_int_t views[STREAMS]; /* numbered in order of first use */
    json_int_t view_count;
    uint32_t *vertex_of; /* a corner's place in `corners`, plus one */
    uint32_t *corners;   /* every vertex so far, as the corner that it is */
    uint32_t vertex_count;
    uint16_t linear[256]; /* for each level of a vertex colour */
    json_t *accessors, *meshes;
};

static inline struct vec3 glb_direction(const struct glb_writer *writer, struct vec3 v)
{
    return writer->turns_about ? (struct vec3){0 - v.x, v.y, 0 - v.z} : v;
}

static inline struct vec3 glb_point(const struct glb_writer *writer, struct vec3 v)
{
    return vec3_scale(glb_direction(writer, v), writer->scale);
}

static inline json_t *glb_json_vec3(struct vec3 v)
{
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

/* Returns the index of a new mesh, which is in the object's own coordinates. */
json_int_t glb_add_mesh(struct glb_writer *writer, const struct scene_object *object);

json_t *glb_new_view(size_t offset, size_t length);

/* Returns the bytes of geometry, which come first in the binary chunk. */
size_t glb_add_stream_views(struct glb_writer *writer, json_t *views);

/* Returns the array of nodes, whose first is the root, and adds their meshes. */
json_t *glb_make_nodes(struct glb_writer *writer, const char *title);

#endif
