/* What happens to a model when something in or around it is amiss. */
#include "support/judge.h"
#include "writer/models.h"

#include <math.h>

enum { ROOT = 0x14 };

static struct design design;
static struct written_model written;

static void write_design(enum model_kind kind, unsigned rough, enum field_name erased)
{
    design = design_random(kind, &(struct rng){3}, rough, 0);
    written = write_model(&design, 3, erased);
}

static void open_written(void)
{
    open_bytes("A.PAK", write_model_pak(&design, written), NULL);
}

static void assert_verdict(enum verdict wanted, const char *says)
{
    const struct judgement judgement = judge_model(&design, "000/02");
    assert_contains(judgement.why, says);
    assert_int_equal(judgement.verdict, wanted);
}

/* What a pointer of the model leads to, as an offset in the sub-block. */
static size_t follow(size_t root, size_t at)
{
    return root + get32(written.model, at);
}

static size_t first_pc_mesh(void)
{
    return follow(ROOT, 0x30);
}

static size_t track_root(void)
{
    return design.kind == NFS5_TRACK ? ROOT : ROOT + 36;
}

DEFINE_TEST(the_demo_designs_come_back_whole_in_every_format)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        design = is_car(kind) ? design_demo_car(kind, 0) : design_demo_stage(kind);
        written = write_model(&design, 1, FIELD_NONE);
        open_written();
        assert_verdict(WHOLE, "");
        assert_string_equal(names_at("000"), is_car(kind) ? "00_data 01_textures 02_car_high "
                                                          : "00_data 01_textures 02_track ");
        assert_string_equal(string_at("archive.json", "platform"),
                            is_pc(kind) ? "PC" : "PlayStation");
        assert_contains(string_at("archive.json", "game"),
                        kind == NFS5_CAR || kind == NFS5_TRACK ? "Porsche" : "V-Rally 2");
    }
}

DEFINE_TEST(info_gives_the_evidence)
{
    write_design(NFS5_TRACK, 0, FIELD_NONE);
    open_written();
    const char *info = "000/02/info.json";
    assert_string_equal(string_at(info, "status"), "whole");
    assert_string_equal(string_at(info, "models/0/layers/road"), "stated");
    assert_string_equal(string_at(info, "models/0/layers/scenery"), "solved");
    assert_string_equal(string_at(info, "models/0/layers/sprites"), "assumed");
    assert_true(json_real_value(json_at(info, "models/0/explained")) > 0.95);
    assert_true(json_real_value(json_at(info, "models/0/layout/prop.mesh/margin")) > 0);
    const size_t prop = follow(ROOT, follow(ROOT, ROOT + 36) + 0xAC);
    assert_int_equal(
        get32(written.model,
              prop + (size_t)number_at(info, "models/0/layout/prop.matrix/offset") + 8) &
            0xFFFF,
        4096);
}

DEFINE_TEST(each_lod_takes_the_nearest_bank_and_then_the_whole_block)
{
    struct rng rng = {1};
    struct design lods[3] = {design_random(PC_CAR, &rng, 0, 0)};
    lods[1] = design_lesser_car(&lods[0], &rng, 2, 0);
    lods[2] = lods[0];
    const struct block_design block = pc_car_block(lods, 0);
    open_bytes("A.PAK", write_pak(&block, 1, 20, MULTIBLOC), NULL);
    assert_string_equal(names_at("000"),
                        "00_data 01_textures 02_car_high 03_textures 04_car_medium 05_car_low ");
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            judge_model(&lods[i], i ? writer_format("000/0%d", i + 3) : "000/02").verdict, WHOLE);
    assert_ptr_equal(node_at("000/05/textures/page_01.png"), node_at("000/03/page_01.png"));
    assert_ptr_equal(node_at("000/05/textures/page_03.png"), node_at("000/01/page_03.png"));
}

DEFINE_TEST(a_face_whose_page_is_in_no_bank_stays_untextured)
{
    write_design(PC_CAR, 0, FIELD_NONE);
    written.model.data[follow(ROOT, first_pc_mesh() + 0x20) + 16 + 9] = 40;
    open_written();
    assert_verdict(ADMITTED, "page 40 is in no bank");
    assert_contains(text_at("000/02/model.obj"), "# INCOMPLETE: texture: ");
    assert_contains(text_at("000/02/model.obj"), "usemtl missing_page_40");
    assert_string_equal(string_at("000/02/info.json", "models/0/layers/texture"), "unresolved");
}

DEFINE_TEST(a_damaged_bank_is_not_replaced_by_an_earlier_one)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        write_design(kind, 0, FIELD_NONE);
        const struct bytes pak =
            write_simple_pak((const struct bytes[]){written.bank, written.bank, written.model}, 3,
                             record_size_of(kind));
        pak.data[pak.size - written.model.size - written.bank.size / 2] ^= 1;
        open_bytes("A.PAK", pak, NULL);
        assert_verdict(ADMITTED, "sub-block 01, which cannot be read");
        assert_false(exists("000/02/textures"));
        open_bytes("model.grp", written.model, NULL);
        assert_int_equal(judge_model(&design, "").verdict, ADMITTED);
        assert_contains(text_at("error.txt"), "no texture bank");
    }
}

DEFINE_TEST(a_pc_car_that_contradicts_itself_gives_no_model)
{
    static const struct {
        size_t field;
        uint32_t value;
        const char *says;
    } faults[] = {{4, 0xFFFFFF, "lie outside"},
                  {8, 3, "which the mesh does not have"},
                  {0x20, 0xFFFFFFF0, "lie outside"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        write_design(PC_CAR, 0, FIELD_NONE);
        set32(&written.model, first_pc_mesh() + faults[i].field, faults[i].value);
        open_written();
        assert_verdict(REFUSED, faults[i].says);
        assert_bytes(read_at("000/02/raw.bin"), written.model);
    }
}

DEFINE_TEST(strips_of_unknown_flags_are_admitted)
{
    write_design(PC_CAR, 0, FIELD_NONE);
    written.model.data[follow(ROOT, first_pc_mesh() + 0x20) + 8] = 3;
    open_written();
    assert_verdict(ADMITTED, "unknown flags");
}

DEFINE_TEST(collinear_triangles_go_and_the_rest_keep_their_winding)
{
    design = design_demo_car(PC_CAR, 0);
    const struct mesh_design *hull = design.parts[0].mesh;
    const int *at = hull->faces[0].index;
    const struct point b = hull->points[at[1]];
    const struct point c = hull->points[at[2]];
    written = write_model(&design, 1, FIELD_NONE);
    open_written();
    const json_int_t before = number_at("000/02/info.json", "models/0/counts/triangles");
    hull->points[at[0]] = (struct point){(b.x + c.x) / 2, (b.y + c.y) / 2, (b.z + c.z) / 2};
    written = write_model(&design, 1, FIELD_NONE);
    open_written();
    assert_int_equal(number_at("000/02/info.json", "models/0/counts/triangles"), before - 1);
    assert_contains(
        judge_model(&design, "000/02").why,
        writer_format("%d of %d triangles, 0 untextured", (int)before - 1, (int)before));
}

DEFINE_TEST(uvs_in_texels_are_recognised)
{
    write_design(PC_TRACK, 0, FIELD_NONE);
    for (size_t at = track_root(); at + 4 <= written.model.size; at += 4) {
        float value = 0;
        memcpy(&value, written.model.data + at, sizeof value);
        if (value > 0 && value < 1 && fmodf(value * 512, 2) == 1)
            set_float(&written.model, at, value * 256);
    }
    open_written();
    assert_verdict(WHOLE, "");
    assert_contains(text_at("000/02/info.json"), "stored in texels");
}

DEFINE_TEST(numbers_that_are_not_finite_never_reach_a_file)
{
    static const double poisons[] = {NAN, INFINITY, -INFINITY, 3e38};
    for (size_t i = 0; i < LENGTH_OF(poisons); i++) {
        write_design(PC_CAR, 0, FIELD_NONE);
        set_float(&written.model, follow(ROOT, first_pc_mesh() + 4), poisons[i]);
        set_float(&written.model, follow(ROOT, first_pc_mesh() + 0x14) + 160, poisons[i]);
        set_float(&written.model, follow(ROOT, follow(ROOT, first_pc_mesh() + 0x20) + 16) + 8,
                  poisons[i]);
        open_written();
        assert_verdict(ADMITTED, "infinite, absurd or no number");
        const struct bytes glb = read_at("000/02/model.glb");
        const struct bytes json = bytes_of(glb.data + 20, get32(glb, 12));
        for (int view = 1; view <= 3; view++) {
            const size_t start = 28 + json.size +
                                 (size_t)json_integer_value(json_in(
                                     json, writer_format("bufferViews/%d/byteOffset", view - 1)));
            const size_t length = (size_t)json_integer_value(
                json_in(json, writer_format("bufferViews/%d/byteLength", view - 1)));
            for (size_t at = start; at < start + length; at += 4)
                assert_true((get32(glb, at) >> 23 & 255) < 160);
        }
    }
}

DEFINE_TEST(unknown_versions_are_named_and_left_raw)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        write_design(kind, 0, FIELD_NONE);
        set_number(&written.model, (is_car(kind) ? ROOT : track_root()) + 2, 2,
                   kind == PC_TRACK ? 0x27 : 0x31);
        open_written();
        assert_verdict(REFUSED, kind == PC_TRACK    ? "version 0x27"
                                : kind == VR2_TRACK ? ""
                                                    : "version 0x31");
        assert_string_equal(names_at("000/02"), "raw.bin info.json error.txt ");
    }
}

DEFINE_TEST(a_second_scene_gets_files_of_its_own)
{
    for (enum model_kind kind = PC_TRACK; kind <= VR2_TRACK; kind++) {
        write_design(kind, 0, FIELD_NONE);
        const struct bytes second = write_model(&design, 3, FIELD_NONE).model;
        put_data(&written.model, second.data + track_root(), second.size - track_root());
        open_written();
        assert_verdict(WHOLE, "");
        assert_contains(names_at("000/02"), "model_2.obj model_2.mtl model_2.glb preview_2.png ");
        assert_int_equal(read_obj("000/02", "model_2.obj").count,
                         read_obj("000/02", "model.obj").count);
    }
}

DEFINE_TEST(meshes_with_no_placement_do_not_pass_for_the_car)
{
    write_design(VR2_CAR, 0, MESH_MATRIX);
    open_written();
    assert_verdict(REFUSED, "could not find where a mesh stores its rotation");
    assert_true(read_obj("000/02", "model_unplaced.obj").count > 100);
}

DEFINE_TEST(a_count_that_is_in_no_field_gives_no_part_of_a_car)
{
    write_design(NFS5_CAR, 0, FIELD_NONE);
    open_written();
    const size_t offset =
        (size_t)number_at("000/02/info.json", "models/0/layout/descriptor.faces.count/offset");
    const size_t list =
        (size_t)number_at("000/02/info.json", "models/0/layout/mesh.descriptors/offset");
    const size_t count =
        (size_t)number_at("000/02/info.json", "models/0/layout/mesh.descriptors.count/offset");
    for (size_t mesh = follow(ROOT, 0x24), i = 0; i < (size_t)design.part_count; i++, mesh += 0x74)
        for (size_t k = 0; k < written.model.data[mesh + count]; k++)
            written.model.data[follow(ROOT, mesh + list) + 0x24 * k + offset] = 1;
    open_written();
    assert_verdict(REFUSED, "Cause: unresolved");
}

DEFINE_TEST(an_ambiguous_base_gives_no_texture_unless_the_upload_says_where_it_is)
{
    write_design(NFS5_TRACK, ROUGH_UNUSED_EDGES, FIELD_NONE);
    memcpy(design.art->pages[0], design.art->pages[1], sizeof design.art->pages[0]);
    memcpy(design.art->palettes[16], design.art->palettes[0], 4 * sizeof design.art->palettes[0]);
    written.bank = write_psx_bank(design.art);
    open_written();
    assert_verdict(ADMITTED, "first page");
    set32(&written.bank, written.bank.size - 32, (int64_t)5 * 64);
    open_written();
    assert_verdict(ADMITTED, "first palette");
    set32(&written.bank, written.bank.size - 12, 256 | 410 << 16);
    open_written();
    assert_verdict(WHOLE, "");
}

DEFINE_TEST(a_road_that_contradicts_itself_is_left_out_alone)
{
    write_design(NFS5_TRACK, 0, FIELD_NONE);
    written.model.data[follow(ROOT, ROOT + 28) + 2]++;
    open_written();
    assert_verdict(ADMITTED, "road: 1 of");
    write_design(NFS5_TRACK, 0, FIELD_NONE);
    written.model.data[follow(ROOT, ROOT + 28) + 0x24]++;
    open_written();
    assert_verdict(ADMITTED, "do not match its number of cells");
}

DEFINE_TEST(roads_of_other_widths_find_their_split)
{
    design = design_random(VR2_TRACK, &(struct rng){2}, 0, 0);
    for (int i = 0; i < design.chunk_count; i++) {
        struct chunk_design *chunk = &design.chunks[i];
        *chunk = (struct chunk_design){.rows = 6,
                                       .columns = 8,
                                       .split = 2 + i % 3,
                                       .reversed = i % 2,
                                       .scenery = {chunk->scenery[0], chunk->scenery[1]},
                                       .scenery_count = 2};
        chunk_lay_road(chunk, i, 110);
        for (int k = 0; k < chunk->road.face_count; k++)
            face_fill(&chunk->road.faces[k], design.art, (5 * k + i) % design.art->material_count);
    }
    written = write_model(&design, 2, FIELD_NONE);
    open_written();
    assert_verdict(WHOLE, "");
}

DEFINE_TEST(runtime_sprites_resolve_with_no_local_ones)
{
    design = design_random(NFS5_TRACK, &(struct rng){5}, 0, 0);
    for (int i = 0; i < design.chunk_count; i++) {
        struct chunk_design *chunk = &design.chunks[i];
        memcpy(chunk->runtime_sprites, chunk->sprites, sizeof chunk->sprites);
        chunk->runtime_sprite_count = chunk->sprite_count;
        chunk->sprite_count = 0;
    }
    written = write_model(&design, 5, FIELD_NONE);
    open_written();
    assert_verdict(WHOLE, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_demo_designs_come_back_whole_in_every_format),
        TEST(info_gives_the_evidence),
        TEST(each_lod_takes_the_nearest_bank_and_then_the_whole_block),
        TEST(a_face_whose_page_is_in_no_bank_stays_untextured),
        TEST(a_damaged_bank_is_not_replaced_by_an_earlier_one),
        TEST(a_pc_car_that_contradicts_itself_gives_no_model),
        TEST(strips_of_unknown_flags_are_admitted),
        TEST(collinear_triangles_go_and_the_rest_keep_their_winding),
        TEST(uvs_in_texels_are_recognised),
        TEST(numbers_that_are_not_finite_never_reach_a_file),
        TEST(unknown_versions_are_named_and_left_raw),
        TEST(a_second_scene_gets_files_of_its_own),
        TEST(meshes_with_no_placement_do_not_pass_for_the_car),
        TEST(a_count_that_is_in_no_field_gives_no_part_of_a_car),
        TEST(an_ambiguous_base_gives_no_texture_unless_the_upload_says_where_it_is),
        TEST(a_road_that_contradicts_itself_is_left_out_alone),
        TEST(roads_of_other_widths_find_their_split),
        TEST(runtime_sprites_resolve_with_no_local_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
