/* New content for the files of a ZAP, and for archives within others. */
#include "support/archive_edits.h"

DEFINE_TEST(every_form_of_zap_takes_edits)
{
    static const int widths[] = {0, 1, 2, 4};
    static const char *const paths[] = {"z.dat", "b.dat", "snd/x.one", "snd/a.two", "c.end"};
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct rng rng = {seed};
        struct stored_file files[LENGTH_OF(paths)];
        struct edited_file edits[LENGTH_OF(paths)];
        const int count = LENGTH_OF(paths);
        int edit_count = 0;
        for (int i = 0; i < count; i++)
            files[i] = (struct stored_file){paths[i], random_content(&rng, 0), false};
        const bool is_nameless = seed % 5 == 4;
        const struct bytes zap = is_nameless ? write_zap_with_tree(files, count, filler(9))
                                             : write_zap(files, count, widths[seed % 5]);
        open_bytes("a.zap", zap, NULL);
        repack("same", NULL, 0);
        assert_bytes(load_file("same"), zap);
        for (int i = 0; i < count; i++) {
            files[i].path = is_nameless ? writer_format("entry_%03d.bin", i) : paths[i];
            if (rng_chance(&rng, 50)) {
                files[i].bytes = random_content(&rng, 0);
                edits[edit_count++] = (struct edited_file){files[i].path, files[i].bytes};
            }
        }
        repack("out", edits, edit_count);
        open_path("out", NULL);
        for (int i = 0; i < count; i++)
            assert_bytes(read_at(files[i].path), files[i].bytes);
        assert_int_equal(get32(load_file("out"), 8), load_file("out").size);
    }
}

DEFINE_TEST(a_zap_entry_with_no_room_of_its_own_is_refused)
{
    const struct stored_file files[] = {{"a.dat", filler(50), false},
                                        {"b.dat", filler(60), false},
                                        {"c.dat", filler(70), false},
                                        {"d.dat", filler(80), false}};
    struct bytes zap = write_zap(files, 4, 0);
    set32(&zap, 20, get32(zap, 28));
    open_bytes("a.zap", zap, NULL);
    check_refusal("a.dat", filler(5), "offsets");
    set32(&zap, 20, 0xFFFFFFF0);
    open_bytes("b.zap", zap, NULL);
    open_bytes("c.zap", edited("c.dat", filler(500)), NULL);
    assert_bytes(read_at("d.dat"), filler(80));
    assert_int_equal(read_failure("b.dat").status, EDEN_DAMAGED);
}

DEFINE_TEST(edits_reach_a_pak_in_a_zap_in_a_folder)
{
    const struct stored_file files[] = {{"inner.pak", even_pak(MULTIBLOC), false},
                                        {"other.dat", filler(300), false}};
    bytes_save(write_zap(files, 2, 0), "game/data/a.zap");
    bytes_save(even_pak(MONOBLOC), "game/b.pak");
    open_path("game", NULL);
    repack("out", &(struct edited_file){"data/a.zap.d/inner.pak.d/001/00/raw.bin", filler(7000)},
           1);
    assert_string_equal(run("find out -type f").out, "out/data/a.zap\n");
    open_path("out/data/a.zap", NULL);
    assert_bytes(read_at("other.dat"), filler(300));
    for (int i = 0; i < 6; i++)
        assert_bytes(read_at(writer_format("inner.pak.d/%s", raw_path(i / 2, i % 2))),
                     i == 2 ? filler(7000) : even_content(i / 2, i % 2));
}

DEFINE_TEST(a_script_and_the_block_that_it_labels_change_together)
{
    const struct stored_file script = {"rootspec.scr", bytes_of_text("ADDSPECIALE 1 \"Old\""),
                                       false};
    bytes_save(write_zap(&script, 1, 0), "game/scripts.zap");
    bytes_save(even_pak(MULTIBLOC), "game/rootspec.pak");
    open_path("game", NULL);
    const struct edited_file files[] = {
        {"scripts.zap.d/rootspec.scr", bytes_of_text("ADDSPECIALE 1 \"Newer\"")},
        {"rootspec.pak.d/001_Old/01/raw.bin", filler(40)}};
    assert_int_equal(repack("out", files, 2).changed, 2);
    open_path("out", NULL);
    assert_bytes(read_at("rootspec.pak.d/001_Newer/01/raw.bin"), filler(40));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_zap_takes_edits),
        TEST(a_zap_entry_with_no_room_of_its_own_is_refused),
        TEST(edits_reach_a_pak_in_a_zap_in_a_folder),
        TEST(a_script_and_the_block_that_it_labels_change_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
