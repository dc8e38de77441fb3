/* A triangle scene: Y up, front faces counter-clockwise, every number finite. */
#ifndef ASSET_SCENE_H
#define ASSET_SCENE_H

#include "asset/image.h"
#include "asset/pose.h"

#define NO_INDEX UINT32_MAX

/* A corner of a source face or strip. Triangles that share one share their texture. */
struct corner {
    uint32_t position, normal;
    float u, v;        /* v is 0 at the picture's top row */
    uint8_t colour[3]; /* multiplies the material as the screen shows it; 255 is neutral */
    uint8_t surface;
};

struct triangle {
    uint32_t corners[3];
    uint32_t object, material;
};

enum { HAS_NORMALS = 1, HAS_COLOURS = 2, HAS_SURFACES = 4, IS_INSTANCE = 8 };
/* An object is in one layer at most. */
enum { IS_ROAD = 16, IS_SCENERY = 32, IS_PROP = 64, IS_SPRITE = 128, IS_OVERLAY = 256 };

/* Once the scene is arranged, its triangles are `count` from `first`, grouped by material, and its
 * corners are `corner_count` from `first_corner`, in order of first use. */
struct scene_object {
    const char *name;
    uint32_t traits;
    size_t first, count;
    uint32_t first_corner, corner_count;
    struct pose
        pose; /* already applied to its positions; only an instance's is more than a shift */
    uint32_t own_offset; /* from an instance's indices in `positions` to those in `own_positions` */
};

struct texture {
    const char *name;
    struct image image;
    uint32_t sub_block, page; /* where a PC page comes from; NO_INDEX for an atlas */
};

enum alpha { ALPHA_NONE, ALPHA_CUT_OUT, ALPHA_BLENDED };

struct material {
    const char *name;
    uint32_t texture; /* or NO_INDEX */
    enum alpha alpha;
    uint8_t colour[3];
    bool has_uv;
    bool has_swatch; /* it has no texture, but its UVs point to its colour in the atlas */
};

struct scene {
    struct vec3 *positions, *normals;
    struct vec3 *own_positions; /* of instances, before their poses */
    struct corner *corners;
    struct triangle *triangles;
    struct scene_object *objects;
    struct material *materials;
    struct texture *textures;
    size_t position_count, normal_count, corner_count, triangle_count;
    size_t own_position_count, object_count, material_count, texture_count;
    bool is_track;
    struct vec3 forward; /* the way a car points */
};

static inline struct vec3 scene_point(const struct scene *scene, const struct triangle *triangle,
                                      size_t corner)
{
    return scene->positions[scene->corners[triangle->corners[corner]].position];
}

/* In an arranged scene: the end of the object's triangles that have the material of `first`. */
static inline size_t scene_end_of_group(const struct scene *scene,
                                        const struct scene_object *object, size_t first)
{
    size_t end = first;
    while (end < object->first + object->count &&
           scene->triangles[end].material == scene->triangles[first].material)
        end++;
    return end;
}

/* Where a corner lies before its object's pose. */
static inline struct vec3 scene_own_point(const struct scene *scene,
                                          const struct scene_object *object,
                                          const struct corner *corner)
{
    return object->traits & IS_INSTANCE
               ? scene->own_positions[corner->position + object->own_offset]
               : vec3_sub(scene->positions[corner->position], object->pose.shift);
}

/* A triangle's corners in their order before the pose, which a mirror reverses. */
static inline uint32_t scene_own_corner(const struct scene_object *object,
                                        const struct triangle *triangle, size_t corner)
{
    return triangle->corners[object->pose.scale.x < 0 ? (3 - corner) % 3 : corner];
}

static inline struct vec3 scene_face_normal(const struct scene *scene,
                                            const struct triangle *triangle)
{
    return face_normal(scene_point(scene, triangle, 0), scene_point(scene, triangle, 1),
                       scene_point(scene, triangle, 2));
}

#endif
