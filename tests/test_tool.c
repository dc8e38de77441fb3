/* edentool, as a user runs it. */
#include "support/support.h"
#include "writer/media.h"
#include "writer/models.h"

#include <zlib.h>

static struct bytes two_part_pak(void)
{
    return write_simple_pak((const struct bytes[]){bytes_of_text("one"), bytes_of_text("two")}, 2,
                            20);
}

static void save_damaged_pak(const char *path)
{
    const struct bytes pak = two_part_pak();
    pak.data[4096] ^= 1;
    bytes_save(pak, path);
}

static json_t *verified(const char *source, int status, const char *keys)
{
    const struct command_result result = run("edentool verify --json %s", source);
    assert_int_equal(result.status, status);
    return json_in(bytes_of_text(result.out), keys);
}

DEFINE_TEST(ls_and_cat_show_the_tree)
{
    bytes_save(two_part_pak(), "A.PAK");
    assert_string_equal(run("edentool ls A.PAK").out, "archive.json\nindex.html\n000\n");
    assert_string_equal(run("edentool ls A.PAK 000 -R | head -n 2").out,
                        "00_data\n00_data/raw.bin\n");
    assert_string_equal(run("edentool ls -l A.PAK 000/01/raw.bin").out, "-           3 raw.bin\n");
    assert_string_equal(
        json_string_value(json_in(bytes_of_text(run("edentool ls --json -R A.PAK").out), "4/path")),
        "000/00_data/raw.bin");
    assert_string_equal(run("edentool cat A.PAK /000/01/raw.bin").out, "two");
}

DEFINE_TEST(failures_have_their_exit_codes)
{
    static const struct {
        const char *arguments, *says;
        int status;
    } cases[] = {
        {"", "give a command", 2},
        {"mount A.PAK", "unknown command", 2},
        {"cat A.PAK", "usage", 2},
        {"cat -l A.PAK x", "usage", 2},
        {"ls A.PAK -o", "no value", 2},
        {"ls A.PAK -o up=q", "up takes", 2},
        {"ls gone", "gone", 3},
        {"ls .out", "empty", 4},
        {"cat A.PAK 000/01/raw.bin", "CRC", 5},
        {"cat A.PAK 000", "not a file", 1},
        {"ls A.PAK 009", "no such file", 1},
        {"cat A.PAK archive.json >/dev/full", "cannot write", 1},
    };
    save_damaged_pak("A.PAK");
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const struct command_result result = run("edentool %s", cases[i].arguments);
        assert_contains(result.err, cases[i].says);
        assert_int_equal(result.status, cases[i].status);
    }
}

DEFINE_TEST(extract_leaves_out_damage_and_says_so)
{
    save_damaged_pak("A.PAK");
    const struct command_result result = run("edentool extract A.PAK new/out");
    assert_int_equal(result.status, 5);
    assert_contains(result.out, "Extracted 7 files");
    assert_contains(result.err, "000/01_data/raw.bin: CRC");
    assert_string_equal(run("ls new/out/000/01_data").out, "error.txt\ninfo.json\nstored.bin\n");
    assert_int_equal(run("edentool extract A.PAK other -o ignore_crc").status, 0);
}

DEFINE_TEST(extract_overwrites_only_by_force_and_never_through_a_link)
{
    bytes_save(two_part_pak(), "A.PAK");
    assert_int_equal(run("mkdir -p out/000 outside && echo mine >outside/file && ln -s "
                         "../outside/file out/archive.json && ln -s ../../outside out/000/00_data")
                         .status,
                     0);
    assert_contains(run("edentool extract A.PAK out").err, "--force");
    assert_string_equal(run("cat out/archive.json").out, "mine\n");
    const struct command_result result = run("edentool extract --force A.PAK out");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "symlink stands where a folder is needed");
    assert_string_equal(run("ls -A outside; cat outside/file out/000/01_data/raw.bin; grep -c "
                            "record_size out/archive.json")
                            .out,
                        "file\nmine\ntwo1\n");
}

DEFINE_TEST(extract_never_writes_to_its_source)
{
    const struct stored_file file = {"a.zap", bytes_of_text("inner"), false};
    bytes_save(write_zap(&file, 1, 0), "game/a.zap");
    assert_int_equal(run("edentool extract --force game/a.zap game").status, 1);
    assert_int_equal(run("edentool extract --force game game/").status, 2);
    assert_string_equal(run("edentool extract game game/out >/dev/null; ls game/out").out,
                        "a.zap\na.zap.d\nindex.html\n");
    assert_bytes(load_file("game/a.zap"), write_zap(&file, 1, 0));

    bytes_save(bytes_of_text("other"), "game/game/a.zap");
    assert_contains(run("edentool extract --force game .").err, "part of the source");
    assert_bytes(load_file("game/a.zap"), write_zap(&file, 1, 0));

    const struct bytes bin =
        write_disc(&(struct stored_file){"A.BIN", file.bytes, false}, 1, DISC_MODE1, false);
    bytes_save(bin, "rip/A.BIN");
    bytes_save(bytes_of_text("FILE A.BIN BINARY\nTRACK 01 MODE1/2352\nINDEX 01 0:0:0"),
               "rip/a.cue");
    assert_contains(run("edentool extract --force rip/a.cue rip").err, "part of the source");
    assert_bytes(load_file("rip/A.BIN"), bin);
}

DEFINE_TEST(extract_finishes_when_nobody_reads_its_messages)
{
    save_damaged_pak("game/A.PAK");
    make_demo();
    run("edentool extract game whole");
    assert_int_equal(run("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; edentool extract game piped 2>&4; "
                         "diff -r whole piped")
                         .status,
                     0);
}

DEFINE_TEST(extract_leaves_no_half_file)
{
    make_demo();
    assert_int_equal(run("edentool extract game whole").status, 0);
    assert_int_equal(run("ulimit -f 100; edentool extract game limited").status, 1);
    assert_string_equal(run("diff -r limited whole | grep -v '^Only in whole'; find limited -name "
                            "info.json | wc -l")
                            .out,
                        "23\n");
    /* Sparse, and too large to be finished before the signal comes. */
    const struct command_result stopped =
        run("mkdir large && truncate -s 20G large/file; set -m; edentool extract large stopped & "
            "until test -s stopped/.edentool-*; do sleep 0.001; done; kill -INT $!; wait $!; echo "
            "$?; ls "
            "-A -I index.html stopped");
    assert_contains(stopped.out, "Stopped after");
    assert_string_equal(strrchr(stopped.out, '.'), ".\n130\n");
}

DEFINE_TEST(patterns_choose_files_and_folders)
{
    make_demo();
    assert_string_equal(run("edentool extract game/PC/rootcars.pak a '*.GLB' >/dev/null; find a "
                            "-type f | wc -l; find a -empty")
                            .out,
                        "6\n");
    assert_string_equal(run("edentool extract game b 'PSX/ROOTSPEC.PAK.d/000/02/textures/' "
                            "sample_001.wav >/dev/null; cd b; find . -type f | LC_ALL=C sort")
                            .out,
                        "./PC/dmenu.grp.d/sample_001.wav\n./PSX/DMENU.GRP.d/sample_001.wav\n./PSX/"
                        "ROOTSPEC.PAK.d/000_Fir_Valley/02_track/textures/atlas.png\n");
    assert_string_equal(run("edentool extract game/PC/rootcars.pak mixed 001/02_car_high/model.obj "
                            "'001_*/02/model.mtl' >/dev/null && ls mixed/*/*")
                            .out,
                        "model.mtl\nmodel.obj\ntextures\n");
    assert_contains(run("edentool extract game c '*.fbx'").err, "nothing matches");
    open_path("game/PC/rootcars.pak", NULL);
    assert_true(eden_may_hold(node_at("001/02"), ".glb"));
    assert_false(eden_may_hold(node_at("001/01"), ".glb"));
}

DEFINE_TEST(verify_tells_whole_from_undecoded_from_damaged)
{
    make_demo();
    assert_string_equal(json_string_value(verified("game", 0, "result")), "whole");
    assert_int_equal(json_integer_value(verified("game", 0, "archives/0/totals/car_models")), 6);
    assert_int_equal(json_integer_value(verified("game", 0, "archives/0/retail/4/retail")), 81);
    assert_true(json_is_true(verified("game", 0, "layouts/vr2_psx_car/agree")));
    const char *text = run("edentool verify \"$PWD/game\"").out;
    assert_contains(text, "PSX/ROOTSPEC.PAK.d: V-Rally 2, PlayStation");
    assert_lacks(text, "edenfs-test");

    const struct design design = design_random(VR2_CAR, &(struct rng){1}, 0, 0);
    bytes_save(write_model_pak(&design, write_model(&design, 1, MESH_DESCRIPTORS)),
               "game/PSX/ROOTCARS.PAK");
    bytes_save(bytes_of_text("ADDCAR 0 \"Secret\""), "game/PSX/ROOTCARS.SCR");
    assert_string_equal(
        json_string_value(verified("game", 8, "archives/1/causes/unresolved/examples/0/place")),
        "PSX/ROOTCARS.PAK.d/000/02");
    assert_lacks(run("edentool verify game; edentool verify --json game").out, "Secret");
    save_damaged_pak("game/A.PAK");
    assert_int_equal(json_integer_value(verified("game", 5, "archives/0/causes/crc/count")), 1);
    assert_string_equal(json_string_value(verified("game/A.PAK -o ignore_crc", 5, "result")),
                        "damaged");
}

DEFINE_TEST(verify_does_not_call_whole_what_it_could_not_open)
{
    bytes_save(bytes_of_text("hello"), "game/readme");
    assert_non_null(verified("game", 8, "other_files/causes/foreign"));
    bytes_save(two_part_pak(), "game/A.PAK");
    assert_string_equal(json_string_value(verified("game", 0, "result")), "whole");
    bytes_save(bytes_of(two_part_pak().data, 99), "game/B.PAK");
    assert_string_equal(
        json_string_value(verified("game", 8, "other_files/causes/unopened/examples/0/place")),
        "B.PAK");
}

DEFINE_TEST(verify_counts_each_loose_picture_and_sound_once)
{
    struct rng rng = {1};
    const struct bytes two_palettes = write_tim(0, rng_bytes(&rng, 64), rng_bytes(&rng, 48), 6);
    bytes_save(two_palettes, "game/LOGO.TIM");
    bytes_save(write_vag(make_tone(8000, 56, 440, 440), 8000, true), "game/HORN.VAG");
    assert_int_equal(json_integer_value(verified("game", 0, "other_files/totals/decoded_files")),
                     4);
    assert_int_equal(json_integer_value(verified("game", 0, "other_files/resources/whole")), 2);
    assert_int_equal(
        json_integer_value(verified("game/LOGO.TIM", 0, "other_files/resources/whole")), 1);
}

DEFINE_TEST(verify_notices_layouts_that_disagree)
{
    const struct design design = design_random(NFS5_CAR, &(struct rng){1}, 0, 0);
    bytes_save(write_model_pak(&design, write_model(&design, 1, FIELD_NONE)), "game/A.PAK");
    bytes_save(write_model_pak(&design, write_model(&design, 2, FIELD_NONE)), "game/B.PAK");
    assert_true(json_is_false(verified("game", 0, "layouts/nfs5_psx_car/agree")));
    assert_contains(run("edentool verify game").out, "! mesh.descriptors ");
}

DEFINE_TEST(verify_claims_agreement_only_of_models_that_have_a_result)
{
    const struct design design = design_random(VR2_CAR, &(struct rng){1}, 0, 0);
    bytes_save(write_model_pak(&design, write_model(&design, 2, MESH_DESCRIPTORS)),
               "game/FAILED.PAK");
    const char *text = run("edentool verify game").out;
    assert_contains(text, "vr2_psx_car: 0 whole, 0 partial, 1 failed\n");
    assert_contains(text, "run: edentool layout SOURCE\n");
    assert_lacks(text, "agree");
    assert_lacks(text, "least explained");
    assert_true(json_is_null(verified("game", 8, "layouts/vr2_psx_car/agree")));
    assert_true(json_is_null(verified("game", 8, "layouts/vr2_psx_car/least_explained")));

    const struct written_model written = write_model(&design, 1, FIELD_NONE);
    bytes_save(write_model_pak(&design, written), "game/WHOLE.PAK");
    bytes_save(write_simple_pak(&written.model, 1, 16), "game/NO_BANK.PAK");
    text = run("edentool verify game").out;
    assert_contains(text, "vr2_psx_car: 1 whole, 1 partial, 1 failed\n");
    assert_contains(text, "Of the 2 with a result, the least explained is ");
    assert_contains(text, "their layouts agree");
    assert_int_equal(json_integer_value(verified("game", 8, "layouts/vr2_psx_car/models")), 3);
    assert_int_equal(json_integer_value(verified("game", 8, "layouts/vr2_psx_car/unresolved")), 1);
    assert_lacks(run("edentool verify game/NO_BANK.PAK").out, "edentool layout");
}

DEFINE_TEST(verify_folds_answers_by_record_step_and_value)
{
    static const char *const names[] = {"game/A.PAK", "game/B.PAK", "game/C.PAK"};
    struct written_layout layout = choose_layout(VR2_TRACK, 0, 1, FIELD_NONE);
    const struct design design = design_random(VR2_TRACK, &(struct rng){1}, 0, 0);
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        design.art->base.first_page = i ? 9 : 5;
        bytes_save(write_archive(&design, 1, &layout), names[i]);
    }
    const json_t *format = verified("game", 0, "layouts/vr2_psx_track");
    const char *record = NULL;
    int step = 0;
    int counts[3] = {0};
    int pages[2] = {0};
    assert_int_equal(json_unpack(json_object_get(format, "fields"),
                                 "{s[{ss si si}!] s[{si si} {si si}!]}", "face_type_1.indices",
                                 "in", &record, "step", &step, "models", &counts[0],
                                 "bank.first_page", "value", &pages[0], "models", &counts[1],
                                 "value", &pages[1], "models", &counts[2]),
                     0);
    assert_string_equal(record, "quad");
    assert_int_equal(step, layout.faces[QUAD_FACE].index_step);
    assert_memory_equal(counts, ((const int[]){3, 1, 2}), sizeof counts);
    assert_memory_equal(pages, ((const int[]){5, 9}), sizeof pages);
    /* Each bank has its own base, but a format has one size of mapping. */
    assert_true(json_is_true(json_object_get(format, "agree")));
    layout.mapping_size = layout.mapping_size == 20 ? 24 : 20;
    bytes_save(write_archive(&design, 1, &layout), names[0]);
    const char *text = run("edentool verify game").out;
    assert_contains(text, "! mapping.size ");
    assert_contains(text, writer_format("step %d in the quad\n", step));
}

DEFINE_TEST(verify_finds_the_main_checksum_among_its_candidates)
{
    struct bytes pak = two_part_pak();
    bytes_save(pak, "A.PAK");
    assert_int_equal(json_array_size(verified("A.PAK", 0, "archives/0/main_checksum/matches")), 0);
    set32(&pak, 0, eden_crc(bytes_of(pak.data + 8, 2040)));
    bytes_save(pak, "A.PAK");
    assert_contains(run("edentool verify A.PAK").out,
                    "matches the sub-block CRC from byte 8 to the end of the header sectors");
    set32(&pak, 0, 0);
    set32(&pak, 0, (int64_t)crc32_z(0, pak.data, pak.size));
    bytes_save(pak, "A.PAK");
    assert_contains(
        run("edentool verify A.PAK").out,
        "matches plain CRC-32 from byte 0, with the field zeroed, to the end of the file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ls_and_cat_show_the_tree),
        TEST(failures_have_their_exit_codes),
        TEST(extract_leaves_out_damage_and_says_so),
        TEST(extract_overwrites_only_by_force_and_never_through_a_link),
        TEST(extract_never_writes_to_its_source),
        TEST(extract_finishes_when_nobody_reads_its_messages),
        TEST(extract_leaves_no_half_file),
        TEST(patterns_choose_files_and_folders),
        TEST(verify_tells_whole_from_undecoded_from_damaged),
        TEST(verify_does_not_call_whole_what_it_could_not_open),
        TEST(verify_counts_each_loose_picture_and_sound_once),
        TEST(verify_notices_layouts_that_disagree),
        TEST(verify_claims_agreement_only_of_models_that_have_a_result),
        TEST(verify_folds_answers_by_record_step_and_value),
        TEST(verify_finds_the_main_checksum_among_its_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
