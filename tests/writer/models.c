#include "writer/model_writer.h"

/* Taken from the design, so that the scenes of an archive do not all get the same noise. */
static uint64_t scene_seed(const struct design *design, const struct written_layout *layout)
{
    const struct mesh_design *mesh =
        is_car(design->kind) ? design->parts[0].mesh : &design->chunks[0].road;
    return layout->seed << 32 ^ (uint64_t)design->art->palettes[1][1] << 16 ^
           (uint64_t)mesh->face_count;
}

struct written_model write_scene(const struct design *design, const struct written_layout *layout)
{
    struct model_writer writer = {
        .design = design,
        .layout = layout,
        .rng = {scene_seed(design, layout)},
        .patches = NEW(uint32_t, MOST_WRITTEN_MESHES),
        .meshes = NEW(struct mesh_data, MOST_WRITTEN_MESHES),
    };
    (design->kind == PC_CAR ? write_pc_car
     : is_car(design->kind) ? write_psx_car
                            : write_track)(&writer);
    const bool is_grouped = design->kind == PC_TRACK || design->kind == VR2_TRACK;
    return (struct written_model){
        is_pc(design->kind) ? write_pc_bank(design, 0) : write_psx_bank(design->art),
        is_grouped ? write_group(0, "GRP\\Track\\special\\isle\\day\\SS01.grp", writer.out)
                   : write_envelope(0, 2, writer.out),
        writer.has_erased,
    };
}

struct written_model write_model(const struct design *design, uint64_t layout_seed,
                                 enum field_name erased)
{
    const struct written_layout layout =
        choose_layout(design->kind, design->rough, layout_seed, erased);
    return write_scene(design, &layout);
}

static struct payload leader(void)
{
    return plain_payload(bytes_of_text("HIRES"));
}

struct block_design plain_block(struct written_model written)
{
    return (struct block_design){
        {leader(), plain_payload(written.bank), plain_payload(written.model)}, 3};
}

struct bytes write_model_pak(const struct design *design, struct written_model written)
{
    const struct block_design block = plain_block(written);
    return write_pak(&block, 1, record_size_of(design->kind), MULTIBLOC);
}

struct bytes write_archive(const struct design *designs, int count,
                           const struct written_layout *layout)
{
    struct block_design *blocks = NEW(struct block_design, count);
    for (int i = 0; i < count; i++)
        blocks[i] = plain_block(write_scene(&designs[i], layout));
    return write_pak(blocks, count, record_size_of(layout->kind), MULTIBLOC);
}

struct block_design scene_block(const struct design *design, const struct written_layout *layout)
{
    const struct written_model written = write_scene(design, layout);
    if (record_size_of(design->kind) == 16)
        return plain_block(written);
    return (struct block_design){
        {leader(), packed_payload(written.bank), packed_payload(written.model)}, 3};
}

struct block_design model_block(const struct design *design, uint64_t layout_seed)
{
    const struct written_layout layout =
        choose_layout(design->kind, design->rough, layout_seed, FIELD_NONE);
    return scene_block(design, &layout);
}

struct block_design pc_car_block_in(const struct design lods[3],
                                    const struct written_layout *layout, int grain)
{
    static const int places[3] = {2, 4, 5};
    struct block_design block = {.payloads = {leader()}, .count = 6};
    for (int i = 0; i < 3; i++) {
        struct design lod = lods[i];
        lod.level = i;
        block.payloads[places[i]] = packed_payload(write_scene(&lod, layout).model);
        if (i < 2)
            block.payloads[places[i] - 1] = packed_payload(write_pc_bank(&lod, grain));
    }
    return block;
}

struct block_design pc_car_block(const struct design lods[3], int grain)
{
    const struct written_layout layout = choose_layout(PC_CAR, lods[0].rough, 0, FIELD_NONE);
    return pc_car_block_in(lods, &layout, grain);
}
