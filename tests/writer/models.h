/* Writes designs in a game's format, with each unstated field where a layout puts it. */
#ifndef WRITER_MODELS_H
#define WRITER_MODELS_H

#include "writer/archives.h"
#include "writer/layout.h"

struct written_model {
    struct bytes bank, model;
    bool has_erased; /* the format has the field that was to be erased */
};

struct written_model write_scene(const struct design *design, const struct written_layout *layout);

/* In the layout that the design's kind and roughness give with this seed. */
struct written_model write_model(const struct design *design, uint64_t layout_seed,
                                 enum field_name erased);

/* `grain` is the percentage of pixels that get noise, which makes a page pack less well. */
struct bytes write_pc_bank(const struct design *design, int grain);
struct bytes write_psx_bank(const struct art *art);

/* The type-16 resource that may stand between an NFS5 bank and its scene. */
enum support_kind { SUPPORT_TAGGED_0, SUPPORT_WITH_SMALL_BANK };
struct bytes write_support(enum support_kind kind);

struct bytes write_envelope(int first, int type, struct bytes payload);
/* A type-16 group: a build path, then the resource. */
struct bytes write_group(int first, const char *build_path, struct bytes payload);

/* A short leader, the bank and the model, which is sub-block 2. Nothing is packed. */
struct block_design plain_block(struct written_model written);

/* A PAK of that one block. */
struct bytes write_model_pak(const struct design *design, struct written_model written);

/* A PAK with such a block for each design. */
struct bytes write_archive(const struct design *designs, int count,
                           const struct written_layout *layout);

/* A leader, the bank and the model, packed if the game packs them. */
struct block_design scene_block(const struct design *design, const struct written_layout *layout);
struct block_design model_block(const struct design *design, uint64_t layout_seed);

/* The six sub-blocks of a PC car, with a model for each level of detail. The second function gives
 * all cars of one roughness the same layout. */
struct block_design pc_car_block_in(const struct design lods[3],
                                    const struct written_layout *layout, int grain);
struct block_design pc_car_block(const struct design lods[3], int grain);

#endif
