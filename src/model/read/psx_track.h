/* What the tracks of both PlayStation games share: how their roads and faces are painted. */
#ifndef MODEL_READ_PSX_TRACK_H
#define MODEL_READ_PSX_TRACK_H

#include "model/read/track.h"

extern const struct track_painter psx_painter;

/* Gives the corners their UVs, and returns the builder's material.
 * `field` is the face's material. */
uint32_t psx_paint_face(struct reading *reading, enum field field, uint32_t face,
                        uint32_t descriptor, struct corner *corners);

// clang-format off
#define TRIANGLE_KIND {0, 12, 3, TRIANGLE_INDICES, .material = TRIANGLE_MATERIAL}
#define QUAD_KIND {1, 16, 4, QUAD_INDICES, .material = QUAD_MATERIAL}

#define PSX_TRACK_FIELDS \
    [SIZE_OF + RECORD_TRIANGLE] = IS_VALUE(12), \
    [SIZE_OF + RECORD_QUAD] = IS_VALUE(16), \
    [SIZE_OF + RECORD_RECTANGLE] = IS_VALUE(RECTANGLE_BYTES), \
    OPEN_PAIR(GROUP_MESHES), OPEN_PAIR(MESH_DESCRIPTORS), \
    OPEN_PAIR(DESCRIPTOR_FACES), [DESCRIPTOR_TYPE] = IS_OPEN, OPEN_TYPE(0), OPEN_TYPE(1), \
    [TRIANGLE_INDICES] = IS_OPEN, [QUAD_INDICES] = IS_OPEN, [VERTICES] = IS_OPEN, \
    OPEN_PAIR(TRIANGLE_MATERIAL), OPEN_PAIR(QUAD_MATERIAL), \
    [RECTANGLE] = IS_OPEN, [MATERIAL_PAGE] = IS_OPEN, [FIRST_PAGE] = IS_OPEN
// clang-format on

#endif
