/* Reads an OBJ file of the open tree, with its MTL and textures, as another program would. */
#ifndef SUPPORT_OBJ_H
#define SUPPORT_OBJ_H

#include "support/support.h"
#include "writer/design.h"

struct obj_material {
    const char *name;
    uint32_t colour;
    struct picture texture; /* with no pixels if there is none */
    bool has_alpha_map;
};

struct obj_face {
    const char *object;
    const struct obj_material *material;
    struct point points[3], uvs[3], normals[3];
};

struct obj {
    struct obj_face *faces;
    size_t count;
};

struct obj read_obj(const char *folder, const char *name);

/* The colour at these weights of the corners. */
uint32_t obj_colour(const struct obj_face *face, const double weights[3]);

struct point obj_face_normal(const struct obj_face *face);

#endif
