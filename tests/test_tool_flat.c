/* What edentool extract writes can be used as it lies: flat files alone, and an OBJ with its own.
 */
#include "support/mounts.h"
#include "writer/media.h"
#include "writer/models.h"

#define CARS "game/PC/rootcars.pak"

/* The files that a successful extraction into a new "out" gives. */
static const char *extracted_by(const char *arguments)
{
    const struct command_result result =
        run("rm -rf out; edentool extract %s >summary && find out -type f -printf '%%P\\n' | "
            "LC_ALL=C sort",
            arguments);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

/* Each holds its own path. */
static void save_files(const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes_save(bytes_of_text(paths[i]), writer_format("g/%s", paths[i]));
}

DEFINE_TEST(a_flat_file_is_named_after_its_place)
{
    make_demo();
    assert_string_equal(extracted_by("--flat " CARS " out 001/02/{model.glb,preview.png,raw.bin}"),
                        "001_Comet_GT_02_car_high.glb\n001_Comet_GT_02_car_high_preview.png\n"
                        "001_Comet_GT_02_car_high_raw.bin\n");
    assert_int_equal(run("edentool cat " CARS " 001/02/model.glb | cmp - out/*.glb").status, 0);
    assert_string_equal(extracted_by("--flat game out 'PSX/ROOTSPEC*.glb' 'PC/*1.wav' 'PC/*.scr'"),
                        "PC_dmenu.grp_sample_001.wav\nPC_scripts.zap_rootcars.scr\n"
                        "PSX_ROOTSPEC.PAK_000_Fir_Valley_02_track.glb\n");
}

DEFINE_TEST(stored_names_stay_whole_and_a_movie_takes_its_files_name)
{
    static const char *const paths[] = {"conf.d/model.glb", "conf.d/model.obj", "index.html"};
    struct bytes movie = {0};
    for (int frame = 1; frame <= 8; frame++)
        put_video_sector(&movie, frame);
    bytes_save(movie, "g/A.STR");
    save_files(paths, LENGTH_OF(paths));
    assert_string_equal(extracted_by("--flat g out conf.d index.html 'movie.*'"),
                        "A.STR.avi\nA.STR.str\nconf.d_model.glb\nconf.d_model.obj\nindex.html\n");
}

DEFINE_TEST(files_that_need_their_folders_are_not_made_flat)
{
    make_demo();
    const char *names = extracted_by("--flat game out");
    assert_lacks(names, ".obj");
    assert_lacks(names, ".mtl");
    assert_lacks(names, ".html");
    assert_contains(run("cat summary").out, "OBJ, MTL and HTML files, which need their folders");
    assert_string_equal(run("find out -mindepth 1 -type d; ls out/*.glb | wc -l").out, "9\n");
    const struct command_result result = run("edentool extract --flat game none '*.obj'");
    assert_contains(result.err, "\"*.obj\" matches only files that need their folders");
    assert_int_equal(result.status, 1);
    assert_string_equal(run("ls -A none").out, "");
    assert_int_equal(run("edentool ls --flat game").status, 2);
}

DEFINE_TEST(a_page_is_written_once_and_for_its_bank_if_that_is_asked_for)
{
    /* The medium and the low car share the second bank. */
    make_demo();
    assert_string_equal(
        extracted_by("--flat " CARS " out '001/*/page_00.png'"),
        "001_Comet_GT_01_textures_page_00.png\n001_Comet_GT_03_textures_page_00.png\n");
    assert_string_equal(extracted_by("--flat " CARS " out '001/*/textures/page_00.png'"),
                        "001_Comet_GT_02_car_high_textures_page_00.png\n001_Comet_GT_04_car_medium_"
                        "textures_page_00.png\n");
}

DEFINE_TEST(a_contested_name_goes_to_the_first_path_whichever_is_found_first)
{
    static const char *const paths[] = {"a/b/c", "a/b_c", "a_b/c", "a_b_c", "a_b_c (2)"};
    save_files(paths, LENGTH_OF(paths));
    for (int pass = 0; pass < 10; pass++) {
        assert_contains(run("edentool extract --flat --force g out").out, "Renamed: 3 files");
        assert_string_equal(run("cd out; grep -r . | LC_ALL=C sort").out,
                            "a_b_c (2):a_b_c (2)\na_b_c (3):a/b_c\na_b_c (4):a_b/c\n"
                            "a_b_c (5):a_b_c\na_b_c:a/b/c\n");
    }
}

DEFINE_TEST(a_file_that_came_early_gives_its_name_up)
{
    /* The borrowed page waits until the end, though its path comes first. */
    make_demo();
    const char *name = "rootcars.pak_001_Comet_GT_02_car_high_textures_page_00.png";
    bytes_save(bytes_of_text("stored"), writer_format("game/PC/%s", name));
    extracted_by("--flat game/PC out '*001_Comet_GT?02_car_high?textures?page_00.png'");
    open_path(CARS, NULL);
    assert_bytes(load_file(writer_format("out/%s", name)), read_at("001/01/page_00.png"));
    assert_string_equal(run("cat out/*' (2).png'").out, "stored");
}

DEFINE_TEST(flat_names_suit_a_fat_disk)
{
    static const char *const paths[] = {"Sub/x", "sub/x", "a?/b", "a_/b"};
    need_mock_disk("fat");
    save_files(paths, LENGTH_OF(paths));
    assert_int_equal(run("edentool extract --flat g disk/out").status, 0);
    assert_string_equal(run("cd backing/out; grep -r . | LC_ALL=C sort").out,
                        "a__b (2):a?/b\na__b:a_/b\nsub_x (2):sub/x\nsub_x:Sub/x\n");
}

DEFINE_TEST(a_long_name_loses_its_middle_but_stays_its_own)
{
    assert_int_equal(
        run("long=$(printf 'é%%.0s' {1..100}); for n in 1 2; do mkdir -p g/a$long/$n/$long; "
            "echo $n >g/a$long/$n/$long/x.txt; done")
            .status,
        0);
    const char *second = extracted_by("--flat g out '*/2/*'");
    assert_contains(extracted_by("--flat g out"), second);
    assert_string_equal(run("cat out/aé*~*~*é_x.txt | sort; ls out | iconv -f UTF-8 | wc -l").out,
                        "1\n2\n2\n");
}

DEFINE_TEST(a_private_file_stays_private_when_flat)
{
    static const char *const paths[] = {"open/x", "shut/x"};
    save_files(paths, LENGTH_OF(paths));
    assert_string_equal(
        run("chmod 700 g/shut; edentool extract --flat g out >/dev/null; stat -c %%a out/*").out,
        "644\n600\n");
}

DEFINE_TEST(an_obj_brings_its_mtl_and_the_textures_named_there)
{
    make_demo();
    assert_int_equal(run("edentool extract game all").status, 0);
    assert_string_equal(extracted_by("game out '*.obj'"),
                        run("cd all; find * -name '*.obj' | while read -r obj; do echo $obj; "
                            "echo ${obj%%.obj}.mtl; sed -n \"s|^map_.* |${obj%%/*}/|p\" "
                            "${obj%%.obj}.mtl; done | LC_ALL=C sort -u")
                            .out);
    assert_string_equal(run("diff -r all out | grep -v '^Only in all'").out, "");
    assert_string_equal(extracted_by("game/PSX/ROOTSPEC.PAK out 000/02/model.obj"),
                        "000_Fir_Valley/02_track/model.mtl\n000_Fir_Valley/02_track/model.obj\n"
                        "000_Fir_Valley/02_track/textures/atlas.png\n");
}

DEFINE_TEST(each_scene_of_a_sub_block_has_its_own_name_and_textures)
{
    const struct design stage = design_demo_stage(VR2_TRACK);
    struct written_model written = write_model(&stage, 1, FIELD_NONE);
    put_bytes(&written.model, write_model(&stage, 1, FIELD_NONE).model);
    bytes_save(write_model_pak(&stage, written), "two.pak");
    assert_string_equal(extracted_by("--flat two.pak out '*.glb'"),
                        "000_isle_day_SS01_02_track.glb\n000_isle_day_SS01_02_track_2.glb\n");
    assert_string_equal(
        extracted_by("two.pak out model_2.obj"),
        "000_isle_day_SS01/02_track/model_2.mtl\n000_isle_day_SS01/02_track/model_2.obj\n"
        "000_isle_day_SS01/02_track/textures/atlas_2.png\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_flat_file_is_named_after_its_place),
        TEST(stored_names_stay_whole_and_a_movie_takes_its_files_name),
        TEST(files_that_need_their_folders_are_not_made_flat),
        TEST(a_page_is_written_once_and_for_its_bank_if_that_is_asked_for),
        TEST(a_contested_name_goes_to_the_first_path_whichever_is_found_first),
        TEST(a_file_that_came_early_gives_its_name_up),
        TEST(flat_names_suit_a_fat_disk),
        TEST(a_long_name_loses_its_middle_but_stays_its_own),
        TEST(a_private_file_stays_private_when_flat),
        TEST(an_obj_brings_its_mtl_and_the_textures_named_there),
        TEST(each_scene_of_a_sub_block_has_its_own_name_and_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
