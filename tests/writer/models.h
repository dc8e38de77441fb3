/* Writes a design in a game's format, with each unstated field at a random offset among decoys. */
#ifndef WRITER_MODELS_H
#define WRITER_MODELS_H

#include "writer/archives.h"
#include "writer/design.h"

/* Every field whose place the references leave unstated. */
enum field_name {
    FIELD_NONE,
    GROUP_MESHES,
    GROUP_COUNT,
    MESH_DESCRIPTORS,
    MESH_COUNT,
    VERTEX_POOL,
    DESCRIPTOR_TYPE,
    DESCRIPTOR_COUNT,
    DESCRIPTOR_FACES,
    MESH_MATRIX,
    MESH_TRANSLATION,
    FACE_INDICES,
    FACE_UVS,
    FACE_MATERIAL,
    MATERIAL_PAGE,
    ROAD_MAP_MATERIAL,
    OBJECT_ROAD,
    OBJECT_GROUP_1,
    OBJECT_GROUP_2,
    ROOT_ROADS,
    ROOT_GROUPS,
    ROOT_MAPPINGS,
    PROP_MESH,
    PROP_MATRIX,
    PROP_POSITION,
    PLACEMENTS,
    PLACEMENT_COUNT,
    SPRITE_BILLBOARD,
    SPRITE_POSITION,
    FIELD_NAMES,
};

struct written_model {
    struct bytes bank, model;
    bool has_erased; /* the format has the field that was to be erased */
};

/* The bytes of `erased` keep whatever decoy lay under them. */
struct written_model write_model(const struct design *design, uint64_t layout_seed,
                                 enum field_name erased);

/* `grain` is the percentage of pixels that get noise, which makes a page pack less well. */
struct bytes write_pc_bank(const struct design *design, int grain);
struct bytes write_psx_bank(const struct art *art);

struct bytes write_envelope(int first, int type, struct bytes payload);
/* A type-16 group: a build path, then the resource. */
struct bytes write_group(int first, const char *build_path, struct bytes payload);

/* A PAK of one block: a short leader, the bank and the model, which is sub-block 2. */
struct bytes write_model_pak(const struct design *design, struct written_model written);

/* The six sub-blocks of a PC car, with a model for each level of detail. */
struct block_design pc_car_block(const struct design lods[3], int grain);

/* A leader, the bank and the model. */
struct block_design model_block(const struct design *design, uint64_t layout_seed);

#define PC_UNIT 0.01

#endif
