/* What the scenes of an archive, or of one bank, settle for each other. */
#include "support/judge.h"
#include "support/layout_check.h"
#include "support/reads.h"
#include "writer/models.h"

#include <stdlib.h>

enum { MANY = 30 };

/* No sample of eight that is spread evenly, or taken from the start, holds all of these blocks. */
static const int rare_places[] = {13, 14, MANY - 1};

static struct design designs[MANY];
static struct written_layout layout;
static struct rng rng;

static void design_archive(enum model_kind kind, uint64_t rough, int count)
{
    rng = (struct rng){kind + rough};
    layout = choose_layout(kind, rough, 1, FIELD_NONE);
    for (int i = 0; i < count; i++)
        designs[i] = design_random(kind, &rng, rough, 0);
}

static void open_archive(int count)
{
    open_bytes("A.PAK", write_archive(designs, count, &layout), NULL);
}

static void open_blocks(const struct block_design *blocks, int count)
{
    open_bytes("A.PAK", write_pak(blocks, count, record_size_of(layout.kind), MULTIBLOC), NULL);
}

static const char *model_folder(int block)
{
    return writer_format("%03d/02", block);
}

static void assert_whole(const struct design *design, const char *folder)
{
    assert_string_equal(judge_model(design, folder).why, "");
}

static void assert_blocks_whole(int count)
{
    for (int i = 0; i < count; i++)
        assert_whole(&designs[i], model_folder(i));
}

static void drop_instances(struct design *track)
{
    for (int i = 0; i < track->chunk_count; i++) {
        struct chunk_design *chunk = &track->chunks[i];
        chunk->prop_count = chunk->sprite_count = chunk->runtime_sprite_count = 0;
    }
}

DEFINE_TEST(a_shadow_decodes_thanks_to_its_neighbours)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        design_archive(kind, ROUGH_SECOND_POOL | ROUGH_PC_TRANSFORMS, 4);
        designs[0] = design_shadow(&designs[0]);
        open_archive(4);
        assert_blocks_whole(4);
    }
}

DEFINE_TEST(a_scene_of_one_chunk_decodes_thanks_to_its_neighbours)
{
    for (enum model_kind kind = PC_TRACK; kind < MODEL_KINDS; kind++) {
        design_archive(kind, ROUGH_COUNTS_APART, 4);
        designs[0].chunk_count = designs[0].chunks[0].scenery_count = 1;
        drop_instances(&designs[0]);
        open_archive(4);
        assert_blocks_whole(4);
    }
}

/* Only the cars with 12-byte tails show the width of their indices, and four of the counts. */
static void design_rare_packets(uint64_t rough, int rare)
{
    design_archive(VR2_CAR, rough, MANY);
    for (int i = 0; i < MANY; i++)
        designs[i].has_only_short_tails = i != rare;
}

static void design_rare_props(int rare)
{
    design_archive(NFS5_TRACK, 0, MANY);
    for (int i = 0; i < MANY; i++)
        if (i != rare)
            drop_instances(&designs[i]);
}

static void assert_rare_block_resolves(int rare)
{
    open_archive(MANY);
    assert_blocks_whole(MANY);
    assert_string_equal(layout_differences(&layout, model_folder(rare)), "");
    writer_free_all();
}

DEFINE_TEST(packet_types_of_one_block_resolve)
{
    for (size_t i = 0; i < LENGTH_OF(rare_places); i++) {
        design_rare_packets(ROUGH_WIDE_INDICES, rare_places[i]);
        assert_rare_block_resolves(rare_places[i]);
    }
}

DEFINE_TEST(counts_that_are_zero_in_all_blocks_but_one_resolve)
{
    for (size_t i = 0; i < LENGTH_OF(rare_places); i++) {
        design_rare_packets(ROUGH_TYPE_COUNTS, rare_places[i]);
        assert_rare_block_resolves(rare_places[i]);
    }
}

DEFINE_TEST(props_and_sprites_of_one_block_resolve)
{
    for (size_t i = 0; i < LENGTH_OF(rare_places); i++) {
        design_rare_props(rare_places[i]);
        assert_rare_block_resolves(rare_places[i]);
    }
}

static struct bytes read_model(int block)
{
    struct bytes all = read_at(writer_format("%s/info.json", model_folder(block)));
    put_bytes(&all, read_at(writer_format("%s/model.obj", model_folder(block))));
    put_text(&all, names_at(model_folder(block)));
    return all;
}

/* info.json is among the bytes, so an early block must not gain fields from a later one. */
static void assert_order_is_immaterial(int rare)
{
    struct bytes wanted[MANY];
    int order[MANY];
    open_archive(MANY);
    for (int i = 0; i < MANY; i++) {
        wanted[i] = read_model(i);
        order[i] = (rare + MANY - i) % MANY;
    }
    open_path("A.PAK", NULL);
    for (int i = 0; i < MANY; i++)
        assert_bytes(read_model(order[i]), wanted[order[i]]);
    rng_shuffle(&rng, order, MANY);
    open_path("A.PAK", "cache=0");
    for (int i = 0; i < MANY; i++)
        assert_bytes(read_model(order[i]), wanted[order[i]]);
}

DEFINE_TEST(the_order_of_access_and_the_cache_change_no_byte)
{
    design_rare_props(rare_places[0]);
    assert_order_is_immaterial(rare_places[0]);
    design_rare_packets(ROUGH_TYPE_COUNTS, rare_places[1]);
    assert_order_is_immaterial(rare_places[1]);
}

DEFINE_TEST(one_core_solves_as_several_do)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        design_archive(kind, 0, 5);
        open_archive(5);
        const struct command_result several = run("edentool layout --columns A.PAK");
        keep_to_one_core(true);
        const struct command_result alone = run("edentool layout --columns A.PAK");
        keep_to_one_core(false);
        assert_contains(several.out, "margin");
        assert_string_equal(alone.out, several.out);
    }
}

static void assert_base(const struct design *design, const char *folder)
{
    const char *info = writer_format("%s/info.json", folder);
    const struct video_place *base = &design->art->base;
    assert_whole(design, folder);
    assert_int_equal(number_at(info, "models/0/layout/bank.first_page/value"), base->first_page);
    if (design->kind == NFS5_TRACK) {
        assert_int_equal(number_at(info, "models/0/layout/bank.palette_column/value"),
                         base->palette_x / 16);
        assert_int_equal(number_at(info, "models/0/layout/bank.palette_row/value"),
                         base->palette_y);
    }
}

DEFINE_TEST(a_coarse_scene_that_skips_a_page_takes_the_base_of_its_bank)
{
    for (enum model_kind kind = VR2_TRACK; kind <= NFS5_TRACK; kind++) {
        for (int coarse_place = 0; coarse_place < 2; coarse_place++) {
            design_archive(kind, 0, 1);
            designs[1] = design_coarse_track(&designs[0], &rng);
            const struct design *first = &designs[!coarse_place];
            const struct design *second = &designs[coarse_place];
            struct block_design block = plain_block(write_scene(first, &layout));
            block.payloads[block.count++] = plain_payload(write_scene(second, &layout).model);
            open_blocks(&block, 1);
            assert_base(first, "000/02");
            assert_base(second, "000/03");
        }
    }
}

DEFINE_TEST(a_bank_that_its_scenes_do_not_span_takes_the_base_of_the_others)
{
    for (enum model_kind kind = VR2_TRACK; kind <= NFS5_TRACK; kind++) {
        design_archive(kind, 0, 3);
        designs[0] = design_coarse_track(&designs[0], &rng);
        open_archive(3);
        assert_base(&designs[0], "000/02");
        open_archive(1);
        assert_int_equal(judge_model(&designs[0], "000/02").verdict, ADMITTED);
    }
}

DEFINE_TEST(banks_with_different_bases_each_get_their_own)
{
    for (enum model_kind kind = VR2_TRACK; kind <= NFS5_TRACK; kind++) {
        design_archive(kind, 0, 4);
        designs[1].art->base = (struct video_place){6, 320, 411};
        designs[3].art->base = (struct video_place){20, 0, 480};
        open_archive(4);
        for (int i = 0; i < 4; i++)
            assert_base(&designs[i], model_folder(i));
    }
}

DEFINE_TEST(other_banks_that_disagree_settle_no_base)
{
    for (enum model_kind kind = VR2_TRACK; kind <= NFS5_TRACK; kind++) {
        design_archive(kind, 0, 3);
        designs[0] = design_coarse_track(&designs[0], &rng);
        designs[2].art->base.first_page++;
        open_archive(3);
        assert_int_equal(judge_model(&designs[0], "000/02").verdict, ADMITTED);
    }
}

DEFINE_TEST(a_support_resource_does_not_hide_the_bank)
{
    for (enum support_kind kind = SUPPORT_TAGGED_0; kind <= SUPPORT_WITH_SMALL_BANK; kind++) {
        design_archive(NFS5_TRACK, 0, 1);
        struct block_design block = plain_block(write_scene(&designs[0], &layout));
        block.payloads[block.count++] = block.payloads[2];
        block.payloads[2] = plain_payload(write_support(kind));
        open_blocks(&block, 1);
        assert_whole(&designs[0], "000/03");
    }
}

/* Where materials outnumber pages, the stray number and all the others could be materials. */
DEFINE_TEST(one_pc_descriptor_past_the_bank_costs_only_its_own_faces)
{
    static const uint64_t roughs[] = {0, ROUGH_MATERIALS_APART, ROUGH_PC_RECTANGLES};
    for (size_t i = 0; i < LENGTH_OF(roughs); i++) {
        design_archive(PC_TRACK, roughs[i], 2);
        layout.strips_name_materials = false;
        struct face_design *stray = &designs[0].chunks[1].scenery[0]->faces[0];
        stray->material = LOOK_PAST_BANK;
        open_archive(2);
        const struct judgement judgement = judge_model(&designs[0], "000/02");
        assert_int_equal(judgement.verdict, ADMITTED);
        assert_int_equal(judgement.lacking, 0);
        assert_contains(judgement.why,
                        writer_format("%d faces are untextured", stray->corners - 2));
        assert_whole(&designs[1], "001/02");
    }
}

DEFINE_TEST(listing_blocks_solves_nothing_and_one_model_reads_only_a_sample)
{
    design_archive(VR2_CAR, 0, MANY);
    const struct bytes pak = write_archive(designs, MANY, &layout);
    const uint64_t start = bytes_read_so_far();
    open_bytes("A.PAK", pak, NULL);
    for (int i = 0; i < MANY; i++)
        assert_string_equal(names_at(writer_format("%03d", i)), "00_data 01_textures 02_car_high ");
    /* A sector for the table of each block, and one or two for the start of each sub-block. */
    assert_in_range(bytes_read_so_far() - start, 1, MANY * 5 * 2048);
    assert_whole(&designs[0], "000/02");
    assert_in_range(bytes_read_so_far() - start, 1, pak.size / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_shadow_decodes_thanks_to_its_neighbours),
        TEST(a_scene_of_one_chunk_decodes_thanks_to_its_neighbours),
        TEST(packet_types_of_one_block_resolve),
        TEST(counts_that_are_zero_in_all_blocks_but_one_resolve),
        TEST(props_and_sprites_of_one_block_resolve),
        TEST(the_order_of_access_and_the_cache_change_no_byte),
        TEST(one_core_solves_as_several_do),
        TEST(a_coarse_scene_that_skips_a_page_takes_the_base_of_its_bank),
        TEST(a_bank_that_its_scenes_do_not_span_takes_the_base_of_the_others),
        TEST(banks_with_different_bases_each_get_their_own),
        TEST(other_banks_that_disagree_settle_no_base),
        TEST(a_support_resource_does_not_hide_the_bank),
        TEST(one_pc_descriptor_past_the_bank_costs_only_its_own_faces),
        TEST(listing_blocks_solves_nothing_and_one_model_reads_only_a_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
