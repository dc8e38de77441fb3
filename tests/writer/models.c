#include "writer/layout.h"

struct written_model write_model(const struct design *design, uint64_t layout_seed,
                                 enum field_name erased)
{
    struct model_writer *writer = NEW(struct model_writer, 1);
    *writer = (struct model_writer){
        .design = design,
        .rng = {layout_seed},
        .erased = erased,
        .patches = NEW(uint32_t, MOST_WRITTEN_MESHES),
        .meshes = NEW(struct mesh_data, MOST_WRITTEN_MESHES),
    };
    (design->kind == PC_CAR ? write_pc_car
     : is_car(design->kind) ? write_psx_car
                            : write_track)(writer);
    const bool is_grouped = design->kind == PC_TRACK || design->kind == VR2_TRACK;
    return (struct written_model){
        is_pc(design->kind) ? write_pc_bank(design, 0) : write_psx_bank(design->art),
        is_grouped ? write_group(0, "GRP\\Track\\special\\isle\\day\\SS01.grp", writer->out)
                   : write_envelope(0, 2, writer->out),
        writer->has_erased,
    };
}

struct bytes write_model_pak(const struct design *design, struct written_model written)
{
    const struct bytes payloads[] = {bytes_of_text("HIRES"), written.bank, written.model};
    return write_simple_pak(payloads, LENGTH_OF(payloads), record_size_of(design->kind));
}

struct block_design pc_car_block(const struct design lods[3], int grain)
{
    static const int places[3] = {2, 4, 5};
    static const uint8_t types[3] = {5, 6, 2};
    struct block_design block = {.payloads = {plain_payload(bytes_of_text("HIRES"))}, .count = 6};
    for (int i = 0; i < 3; i++) {
        const struct bytes model = write_model(&lods[i], (uint64_t)i, FIELD_NONE).model;
        model.data[0x14] = types[i];
        block.payloads[places[i]] = packed_payload(model);
        if (i < 2)
            block.payloads[places[i] - 1] = packed_payload(write_pc_bank(&lods[i], grain));
    }
    return block;
}

struct block_design model_block(const struct design *design, uint64_t layout_seed)
{
    const struct written_model written = write_model(design, layout_seed, FIELD_NONE);
    struct payload (*const store)(struct bytes) =
        record_size_of(design->kind) == 20 ? packed_payload : plain_payload;
    return (struct block_design){
        {plain_payload(bytes_of_text("HIRES")), store(written.bank), store(written.model)}, 3};
}
