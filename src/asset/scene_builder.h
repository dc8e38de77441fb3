/* Collects faces in a game's own axes, then settles them into a scene. */
#ifndef ASSET_SCENE_BUILDER_H
#define ASSET_SCENE_BUILDER_H

#include "asset/scene.h"
#include "base/arena.h"

#define UNTEXTURED_GREY                                                                            \
    {                                                                                              \
        160, 160, 160                                                                              \
    }

struct scene_builder {
    struct arena *arena;   /* for the finished scene */
    struct arena *scratch; /* for the draft */
    struct scene draft;
    size_t position_room, corner_room, triangle_room; /* in the draft's arrays */
    struct transform axes;                            /* from the game's to Y up */
    uint32_t object;                                  /* that new triangles join */
    bool mirrored;                                    /* new triangles are turned over */
    size_t unusable;  /* triangles left out for a NaN or an absurd number */
    size_t collapsed; /* triangles left out because they name a vertex twice */
};

/* Makes room for about so many, which spares the draft its growing. Call it first, or never. */
void builder_expect(struct scene_builder *builder, size_t positions, size_t corners,
                    size_t triangles);

/* Each returns the index of what it added. A new object becomes the current one. */
uint32_t builder_object(struct scene_builder *builder, const char *name, uint32_t traits);
uint32_t builder_position(struct scene_builder *builder, struct vec3 position);
uint32_t builder_normal(struct scene_builder *builder, struct vec3 normal);
uint32_t builder_texture(struct scene_builder *builder, struct texture texture);
/* A material of the same name is reused. */
uint32_t builder_material(struct scene_builder *builder, struct material material);

/* The draft's new last corner, for the caller to fill in. */
struct corner *builder_corner(struct scene_builder *builder);

/* Has the current object turn about this point. */
void builder_pivot(struct scene_builder *builder, struct vec3 pivot);
/* Makes the current object an instance, unless the transform is no pose. Call it before adding
 * positions, and follow each with builder_own_position(), which takes it before the transform. */
void builder_instance(struct scene_builder *builder, const struct transform *transform);
void builder_own_position(struct scene_builder *builder, struct vec3 position);

/* The two materials that every game has. */
uint32_t builder_black(struct scene_builder *builder);
uint32_t builder_untextured(struct scene_builder *builder);

void builder_triangle(struct scene_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                      uint32_t material);
/* Three corners, or four in the order TL, TR, BL, BR, which make two triangles. */
void builder_face(struct scene_builder *builder, const struct corner *corners, size_t count,
                  uint32_t material);

/* Settles the winding and the normals. NULL if there is no triangle. The draft is then gone. */
const struct scene *builder_finish(struct scene_builder *builder);

#endif
