/* A triangle scene: Y up, front faces counter-clockwise, every number finite. */
#ifndef ASSET_SCENE_H
#define ASSET_SCENE_H

#include "asset/geometry.h"
#include "asset/image.h"

#define NO_INDEX UINT32_MAX

/* A corner of a source face or strip. Triangles that share one share their material. */
struct corner {
    uint32_t position, normal;
    float u, v; /* v is 0 at the picture's top row */
    uint8_t colour[3];
    uint8_t surface;
};

struct triangle {
    uint32_t corners[3];
    uint32_t object, material;
};

enum { HAS_NORMALS = 1, HAS_COLOURS = 2, HAS_SURFACES = 4, IS_ROAD = 8 };

/* Its triangles are consecutive, and sorted by material. */
struct scene_object {
    const char *name;
    uint32_t traits;
    size_t first, count;
};

struct texture {
    const char *name;
    struct image image;
    enum alpha alpha;
    uint32_t sub_block, page; /* where a PC page comes from; NO_INDEX for an atlas */
};

struct material {
    const char *name;
    uint32_t texture; /* or NO_INDEX */
    enum alpha alpha;
    uint8_t colour[3];
    bool has_uv;
};

struct scene {
    struct vec3 *positions, *normals;
    struct corner *corners;
    struct triangle *triangles;
    struct scene_object *objects;
    struct material *materials;
    struct texture *textures;
    size_t position_count, normal_count, corner_count, triangle_count;
    size_t object_count, material_count, texture_count;
    bool is_track;
    struct vec3 forward; /* the way a car points */
};

static inline struct vec3 scene_point(const struct scene *scene, const struct triangle *triangle,
                                      size_t corner)
{
    return scene->positions[scene->corners[triangle->corners[corner]].position];
}

static inline struct vec3 scene_face_normal(const struct scene *scene,
                                            const struct triangle *triangle)
{
    return face_normal(scene_point(scene, triangle, 0), scene_point(scene, triangle, 1),
                       scene_point(scene, triangle, 2));
}

#endif
