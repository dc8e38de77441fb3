/* Where index.html stands, what it lists, and what making it costs. */
#include "base/limits.h"
#include "support/discs.h"
#include "support/mounts.h"
#include "support/reads.h"
#include "writer/bundles.h"
#include "writer/models.h"

static json_t *list_in(const char *page, const char *keys)
{
    static const char opening[] = "type=\"application/json\">";
    const char *list = strstr(text_at(page), opening) + strlen(opening);
    return json_in(bytes_of(list, strcspn(list, "<")), keys);
}

/* "type:path " for each entry. */
static const char *entries_in(const char *page)
{
    const char *text = "";
    const json_t *entries = list_in(page, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        text = writer_format("%s%s:%s ", text, json_string_value(json_object_get(entry, "type")),
                             json_string_value(json_object_get(entry, "path")));
    }
    return text;
}

DEFINE_TEST(an_archives_page_reads_nothing_more)
{
    const struct design car = design_demo_car(PC_CAR, 0);
    const struct block_design blocks[] = {{.count = 0},
                                          pc_car_block((const struct design[]){car, car, car}, 0)};
    open_bytes("cars.pak", write_pak(blocks, 2, record_size_of(PC_CAR), MULTIBLOC), NULL);
    assert_false(eden_size_is_known(node_at("index.html")));
    const uint64_t first = bytes_read_so_far();
    const uint64_t before = bytes_read_so_far();
    assert_string_equal(entries_in("index.html"), "parts:001 ");
    /* Reading the counter counts too, and its figures may grow by a few digits. */
    assert_in_range(bytes_read_so_far() - before, 0, before - first + 8);
    const json_t *parts = list_in("index.html", "entries/0/parts");
    assert_int_equal(json_array_size(parts), blocks[1].count);
    for (size_t i = 0; i < json_array_size(parts); i++)
        assert_true(exists(json_string_value(json_object_get(json_array_get(parts, i), "path"))));
}

DEFINE_TEST(a_root_links_to_archives_discs_and_music)
{
    const struct stored_file script = {"a.scr", bytes_of_text("a"), false};
    const struct stored_file files[] = {{"DATA/A.PAK", pak_of_blocks(2), false},
                                        {"VOICE.XA", voice(), true}};
    const struct bytes disc = write_disc(files, LENGTH_OF(files), DISC_MODE2, false);
    bytes_save(disc, "game/discs/a.bin");
    bytes_save(music(10), "game/discs/b.bin");
    bytes_save(bytes_of_text("FILE a.bin BINARY\n" DATA_ROWS
                             "FILE b.bin BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n"),
               "game/discs/a.cue");
    bytes_save(write_zip(&(struct bundled){.path = "a.bin", .bytes = disc}, 1), "game/a.zip");
    bytes_save(write_zap(&script, 1, 0), "game/s.zap");
    bytes_save(bytes_of_text("hello"), "game/readme.txt");
    open_path("game", NULL);
    assert_false(eden_size_is_known(node_at("index.html")));
    assert_string_equal(entries_in("index.html"),
                        "bundle:a.zip.d archive:s.zap.d disc:discs/a.cue.d ");
    assert_string_equal(entries_in("a.zip.d/index.html"), "parts:VOICE.XA.d pak:DATA/A.PAK.d ");
    assert_contains(entries_in("discs/a.cue.d/index.html"), "audio:cd_audio/track_02.wav ");
    assert_false(exists("discs/index.html") || exists("s.zap.d/index.html"));
    assert_string_equal(
        run("edentool extract game out '*.html' >log && find out -type f | wc -l").out, "5\n");
}

DEFINE_TEST(a_stored_file_keeps_the_name)
{
    bytes_save(bytes_of_text("mine"), "game/INDEX.Html");
    open_path("game", NULL);
    assert_string_equal(run("edentool ls game").out, "INDEX.Html\n");
    assert_string_equal(text_at("index.html"), "mine");
}

DEFINE_TEST(a_copy_made_inside_the_source_is_not_on_its_page)
{
    for (int i = 0; i < 20; i++)
        bytes_save(pak_of_blocks(5), writer_format("game/%c.pak", 'a' + i));
    const struct command_result result = run(
        "edentool extract game apart && edentool extract game game/out && diff -r apart game/out");
    assert_int_equal(result.status, 0);
}

DEFINE_TEST(the_page_is_no_find_for_verify)
{
    bytes_save(bytes_of_text("hello"), "game/readme.txt");
    assert_contains(run("edentool verify game").out, "nothing here is an Eden archive");
}

DEFINE_TEST(private_names_stay_out_of_a_public_page)
{
    bytes_save(pak_of_blocks(1), "game/open.pak");
    bytes_save(pak_of_blocks(1), "game/secret.pak");
    bytes_save(pak_of_blocks(1), "game/shut/secret.pak");
    assert_int_equal(run("chmod -R go+rX game; chmod go= game/secret.pak game/shut").status, 0);
    open_path("game", NULL);
    assert_false(eden_is_private(node_at("index.html")));
    assert_string_equal(entries_in("index.html"), "pak:open.pak.d ");
    assert_lacks(text_at("index.html"), "secret");
    assert_contains(json_string_value(list_in("index.html", "notes/0")), "Private");
    assert_true(eden_is_private(node_at("secret.pak.d/index.html")));

    assert_int_equal(run("chmod go= game").status, 0);
    open_path("game", NULL);
    assert_true(eden_is_private(node_at("index.html")));
    assert_contains(entries_in("index.html"), "pak:shut/secret.pak.d ");
}

DEFINE_TEST(the_walk_is_bounded_and_says_so)
{
    enum { FILE_BYTES = 100 };
    bytes_save(pak_of_blocks(1), "game/a/found.pak");
    for (int i = 0; i < LIMIT_GALLERY_FILES; i++)
        bytes_save(noise(1, FILE_BYTES), writer_format("game/big/%d", i));
    open_path("game", "cache=0");
    node_at("index.html");
    const uint64_t before = bytes_read_so_far();
    assert_string_equal(entries_in("index.html"), "folder:big pak:a/found.pak.d ");
    assert_in_range(bytes_read_so_far() - before, 0, LIMIT_GALLERY_FILES * FILE_BYTES / 4);
    assert_contains(json_string_value(list_in("index.html", "notes/0")), "did not search");
    /* Made again, it must still have its size. */
    assert_int_equal(run("rm game/big/1*").status, 0);
    assert_string_equal(entries_in("index.html"), "folder:big pak:a/found.pak.d ");

    bytes_save(pak_of_blocks(1), "deep/1/2/3/4/5/6/7/8/found.pak");
    bytes_save(pak_of_blocks(1), "deep/1/2/3/4/5/6/7/8/9/lost.pak");
    open_path("deep", NULL);
    assert_string_equal(entries_in("index.html"),
                        "folder:1/2/3/4/5/6/7/8/9 pak:1/2/3/4/5/6/7/8/found.pak.d ");
}

DEFINE_TEST(a_read_error_is_not_remembered)
{
    need_mock_disk("plain");
    bytes_save(pak_of_blocks(1), "backing/data/r.pak");
    bytes_save(bytes_of_text("data/r.pak 0 1"), "eio");
    open_path("disk", NULL);
    assert_int_equal(read_failure("index.html").status, EDEN_SYSTEM);
    assert_int_equal(run("rm eio").status, 0);
    assert_string_equal(entries_in("index.html"), "pak:data/r.pak.d ");

    bytes_save(bytes_of_text("data/r.pak 0 1"), "eio");
    open_path("disk/data", NULL);
    assert_string_equal(entries_in("index.html"), "problem:r.pak.error.txt ");
    assert_int_equal(run("rm eio").status, 0);
    assert_string_equal(entries_in("index.html"), "pak:r.pak.d ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_archives_page_reads_nothing_more),
        TEST(a_root_links_to_archives_discs_and_music),
        TEST(a_stored_file_keeps_the_name),
        TEST(a_copy_made_inside_the_source_is_not_on_its_page),
        TEST(the_page_is_no_find_for_verify),
        TEST(private_names_stay_out_of_a_public_page),
        TEST(the_walk_is_bounded_and_says_so),
        TEST(a_read_error_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
