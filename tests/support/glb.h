/* Reads a GLB file of the open tree, as another program would. */
#ifndef SUPPORT_GLB_H
#define SUPPORT_GLB_H

#include "support/support.h"
#include "writer/design.h"

struct glb_face {
    const char *object, *parent, *material, *alpha_mode;
    struct point origin;    /* of its node */
    struct point points[3]; /* in the world, counter-clockwise from the front */
    struct point uvs[3], normals[3], colours[3];
    double surface;
};

struct glb {
    const json_t *json;
    struct bytes binary;
    struct glb_face *faces; /* in the order of their nodes in the file */
    size_t count;
};

struct glb read_glb(const char *path);

/* An item of a top-level array, such as "nodes". */
const json_t *glb_item(const struct glb *glb, const char *array, size_t index);
size_t glb_number(const json_t *object, const char *key);
const char *glb_text(const json_t *object, const char *key);
struct bytes glb_view(const struct glb *glb, size_t view);

#endif
