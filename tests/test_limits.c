/* Inputs past each limit are refused by name, under a cap on memory. */
#include "support/support.h"
#include "writer/media.h"
#include "writer/models.h"

enum { ROOT = 0x14 };

/* Sanitizers reserve far more address space than the cap. */
#ifdef IS_SANITIZED
#define CAPPED ""
#else
#define CAPPED "ulimit -v 2097152; "
#endif

static void assert_past_limit(struct bytes file, const char *says)
{
    bytes_save(file, "input");
    const struct command_result result = run(CAPPED "edentool verify input 2>&1");
    assert_contains(result.out, says);
    assert_in_range(result.status, 4, 8);
}

static void assert_model_past_limit(const struct design *design, struct written_model written,
                                    const char *says)
{
    assert_past_limit(write_model_pak(design, written), says);
    open_path("input", NULL);
    assert_bytes(read_at("000/02/raw.bin"), written.model);
}

DEFINE_TEST(sizes_and_counts_in_archives)
{
    struct bytes stream = {0};
    put_zeros(&stream, 8500000);
    const struct block_design bomb = {
        {plain_payload(bytes_of_text("lead")), {stream, 70000000, true}}, 2};
    assert_past_limit(write_pak(&bomb, 1, 20, MULTIBLOC), "limit of 67108864");
    struct bytes crowded =
        write_pak((const struct block_design[]){bomb, {{bomb.payloads[0]}, 1}}, 2, 20, MULTIBLOC);
    set32(&crowded, 2048, 2000);
    assert_past_limit(crowded, "limit of 1024");
    struct bytes zap = write_zap(NULL, 0, 0);
    set32(&zap, 12, 70000);
    assert_past_limit(zap, "limit of 65536");
    struct bytes tree = {0};
    for (int i = 0; i < 12; i++)
        put_text(&tree, writer_format("\x9C\1%0100d", i));
    put_text(&tree, "\1a");
    assert_past_limit(write_zap_with_tree(&(struct stored_file){"a", tree, false}, 1, tree),
                      "limit of 1024 bytes in the path");
    struct bytes sheet = bytes_of_text("FILE a.bin BINARY\nTRACK 01 AUDIO\n");
    put_zeros(&sheet, 5 << 20);
    assert_past_limit(sheet, "limit of 4194304");
}

DEFINE_TEST(pictures_and_sounds)
{
    struct bytes pixels = {0};
    put_zeros(&pixels, 6000);
    assert_past_limit(write_tim(0, (struct bytes){0}, pixels, 3000), "limit of 8192 a side");
    struct bytes group = write_sound_group(NULL, 0, 1);
    set32(&group, 8, 9000);
    assert_past_limit(group, "limit of 8192");
    assert_past_limit(write_vag_frames(pixels, 9999999, true), "sample rate of 9999999");
}

/* Every mesh of the table is a copy of the first, so a small file describes a vast car. */
static struct written_model repeat_first_mesh(const struct design *design, size_t pair,
                                              size_t stride, int count)
{
    struct written_model written = write_model(design, 1, FIELD_NONE);
    const struct bytes mesh =
        bytes_of(written.model.data + ROOT + get32(written.model, pair), stride);
    set32(&written.model, pair, put_align(&written.model, 4) - ROOT);
    set32(&written.model, pair + 4, count);
    for (int i = 0; i < count; i++)
        put_bytes(&written.model, mesh);
    return written;
}

DEFINE_TEST(triangles_after_instancing_and_records)
{
    const struct design pc = design_random(PC_CAR, &(struct rng){1}, 0, 1);
    const struct design psx = design_random(VR2_CAR, &(struct rng){1}, 0, 1);
    assert_model_past_limit(&pc, repeat_first_mesh(&pc, 0x30, 0xC8, 3000),
                            "limit of 500000 triangles");
    assert_model_past_limit(&pc, repeat_first_mesh(&pc, 0x30, 0xC8, 40000),
                            "limit of 32768 records");
    assert_model_past_limit(&psx, repeat_first_mesh(&psx, 0x24, 0x74, 3000),
                            "limit of 500000 triangles");
}

DEFINE_TEST(solver_work_costs_only_the_open_question)
{
    enum { GROUPS = 32000, PC_TRACK_ROOT = ROOT + 36, GROUP_PAIR = PC_TRACK_ROOT + 4 };
    const struct design design = design_random(PC_TRACK, &(struct rng){1}, 0, 0);
    struct written_model written = write_model(&design, 1, FIELD_NONE);
    /* Every word points to one full record and an empty one, so that any byte could be the mark. */
    const uint32_t lists = put_zeros(&written.model, (size_t)GROUPS * 128) - PC_TRACK_ROOT;
    for (uint32_t list = lists; list < lists + 128 * GROUPS; list += 128)
        for (size_t word = 1; word <= 10; word++)
            set32(&written.model, PC_TRACK_ROOT + list + 4 * word, list + 96);
    set32(&written.model, GROUP_PAIR, (int64_t)written.model.size - PC_TRACK_ROOT);
    set32(&written.model, GROUP_PAIR + 4, GROUPS);
    for (int i = 0; i < 4 * GROUPS; i++)
        put32(&written.model, lists + 128 * (uint32_t)(i / 4));
    open_bytes("A.PAK", write_model_pak(&design, written), NULL);
    assert_contains(text_at("000/02/error.txt"), "solver steps");
    assert_contains(text_at("000/02/model.obj"), "o road_000");
    assert_int_equal(number_at("000/02/info.json", "models/0/counts/roads"), design.chunk_count);
}

DEFINE_TEST(scenes_in_one_resource)
{
    const struct design design = design_demo_stage(PC_TRACK);
    struct written_model written = write_model(&design, 1, FIELD_NONE);
    const struct bytes scene = bytes_of(written.model.data, written.model.size);
    for (int i = 0; i < 16; i++)
        put_bytes(&written.model, scene);
    assert_model_past_limit(&design, written, "limit of 16 scenes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sizes_and_counts_in_archives),
        TEST(pictures_and_sounds),
        TEST(triangles_after_instancing_and_records),
        TEST(solver_work_costs_only_the_open_question),
        TEST(scenes_in_one_resource),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
