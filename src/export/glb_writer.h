/* For the files that write one GLB. */
#ifndef EXPORT_GLB_WRITER_H
#define EXPORT_GLB_WRITER_H

#include "asset/scene.h"
#include "export/json_tree.h"

/* Each is one buffer view, which all primitives share. */
enum { POSITIONS, NORMALS, UVS, COLOURS, SURFACES, INDICES, STREAMS };

struct glb_writer {
    struct json_tree json;
    const struct scene *scene;
    float scale;
    bool turns_about; /* so that a car's nose points to +Z */
    struct buffer streams[STREAMS];
    size_t views[STREAMS]; /* numbered in order of first use */
    size_t view_count;
    cJSON *accessors, *meshes;
    size_t accessor_count, mesh_count, node_count;
};

static inline struct vec3 glb_direction(const struct glb_writer *writer, struct vec3 v)
{
    return writer->turns_about ? (struct vec3){0 - v.x, v.y, 0 - v.z} : v;
}

static inline struct vec3 glb_point(const struct glb_writer *writer, struct vec3 v)
{
    return vec3_scale(glb_direction(writer, v), writer->scale);
}

/* glTF colours are linear light, while stored colours are as the screen showed them. */
double glb_linear(uint8_t level);

void glb_add_vec3(struct json_tree *json, cJSON *object, const char *key, struct vec3 v);

/* Returns the index of a new mesh, which is in the object's own coordinates. */
size_t glb_add_mesh(struct glb_writer *writer, const struct scene_object *object);

cJSON *glb_add_view(struct json_tree *json, cJSON *views, size_t offset, size_t length);

/* Returns the bytes of geometry, which come first in the binary chunk. */
size_t glb_add_stream_views(struct glb_writer *writer, cJSON *views);

/* Adds the nodes, whose first is the root, and their meshes. */
void glb_add_nodes(struct glb_writer *writer, cJSON *nodes, const char *title);

#endif
