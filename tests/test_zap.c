/* ZAP archives, and the names that stored files get. */
#include "support/support.h"
#include "writer/media.h"

static const struct stored_file *numbered_files(int count)
{
    struct stored_file *files = NEW(struct stored_file, count);
    for (int i = 0; i < count; i++)
        files[i] =
            (struct stored_file){writer_format(i < 2 ? "root%d.scr" : "menu/page%03d.txt", i),
                                 bytes_of_text(writer_format("entry %d", i)), false};
    return files;
}

#define TREE(text) bytes_of(text, sizeof(text) - 1)

DEFINE_TEST(each_width_of_count_is_found)
{
    static const int widths[] = {0, 1, 2, 4};
    for (size_t i = 0; i < LENGTH_OF(widths); i++) {
        open_bytes("a.zap", write_zap(numbered_files(200), 200, widths[i]), NULL);
        assert_string_equal(names_at(""), "menu root0.scr root1.scr ");
        assert_string_equal(text_at("menu/page199.txt"), "entry 199");
    }
}

DEFINE_TEST(counts_may_be_of_all_leaves_and_the_closing_zero_may_be_missing)
{
    open_bytes(
        "a.zap",
        write_zap_with_tree(numbered_files(3), 3, TREE("\xFE\3d\\\xFE\2.x\1a\1b\xFE\1.y\1c")),
        NULL);
    assert_string_equal(names_at("d"), "a.x b.x c.y ");
    assert_string_equal(text_at("d/c.y"), "entry 2");
}

DEFINE_TEST(no_entry_is_lost_or_escapes)
{
    const struct bytes tree =
        TREE("\xFB\1..\\..\2up\xFC\7.txt\4twin\4twin\10twin (2)\3a/b\3c\nd\3\xC9t\xE9\4TWIN\2..\0");
    open_bytes("a.zap", write_zap_with_tree(numbered_files(9), 9, tree), NULL);
    assert_string_equal(
        names_at(""),
        "TWIN.txt __ __ (2) a_b.txt c_d.txt twin (2).txt twin (3).txt twin.txt Été.txt ");
    assert_string_equal(text_at("twin.txt"), "entry 1");
    assert_string_equal(text_at("twin (2).txt"), "entry 3");
    assert_string_equal(text_at("TWIN.txt"), "entry 7");
    assert_string_equal(text_at("__ (2)/__/up"), "entry 0");
}

DEFINE_TEST(entries_are_numbered_where_the_tree_is_unreadable)
{
    open_bytes("a.zap", write_zap_with_tree(numbered_files(2), 2, TREE("\x7Fshort")), NULL);
    assert_string_equal(names_at(""), "entry_000.bin entry_001.bin names.error.txt ");
    assert_string_equal(text_at("entry_001.bin"), "entry 1");
}

DEFINE_TEST(a_damaged_entry_fails_alone)
{
    struct bytes zap = write_zap(numbered_files(2), 2, 0);
    set32(&zap, get32(zap, 16), 30);
    open_bytes("a.zap", zap, NULL);
    assert_string_equal(names_at(""), "root0.scr root0.scr.error.txt root1.scr ");
    assert_int_equal(read_failure("root0.scr").status, EDEN_DAMAGED);
    assert_contains(text_at("root0.scr.error.txt"), "ends after 7 of 30");
    assert_string_equal(text_at("root1.scr"), "entry 1");
    set32(&zap, 4, 0x20000);
    bytes_save(zap, "a.zap");
    assert_contains(refusal_of("a.zap", NULL).text, "version 0x20000");
}

DEFINE_TEST(a_damaged_offset_costs_only_the_entries_that_it_bounds)
{
    struct bytes zap = write_zap(numbered_files(50), 50, 0);
    const uint32_t far = get32(zap, 16 + 4 * 45);
    set32(&zap, 16 + 4 * 3, far);
    open_bytes("a.zap", zap, NULL);
    assert_contains(text_at("menu/page003.txt.error.txt"),
                    writer_format("%u and %u", far, get32(zap, 16 + 4 * 4)));
    for (int i = 4; i < 50; i++)
        assert_string_equal(text_at(writer_format("menu/page%03d.txt", i)),
                            writer_format("entry %d", i));
}

DEFINE_TEST(what_decodes_stands_beside_its_entry_and_yields_to_stored_names)
{
    const struct bytes riff = write_riff(make_tone(8000, 99, 440, 440), 8000);
    const struct stored_file files[] = {
        {"menu.grp", write_sound_group(&riff, 1, 1), false},
        {"horn.vag", write_vag(make_tone(8000, 56, 440, 440), 8000, true), false},
        {"horn.vag.wav", bytes_of_text("stored"), false},
        {"inner.pak", write_simple_pak(&riff, 1, 20), false},
    };
    open_bytes("a.zap", write_zap(files, LENGTH_OF(files), 0), "cache=0");
    assert_string_equal(
        names_at(""),
        "horn.vag horn.vag (2).wav horn.vag.wav inner.pak inner.pak.d menu.grp menu.grp.d ");
    assert_string_equal(text_at("horn.vag.wav"), "stored");
    assert_bytes(read_at("menu.grp.d/sample_000.wav"), riff);
    assert_bytes(read_at("inner.pak.d/000/00/raw.bin"), riff);
}

DEFINE_TEST(archives_nest_only_so_deep)
{
    struct stored_file file = {"a.zap", bytes_of_text("core"), false};
    for (int i = 0; i < 8; i++)
        file.bytes = write_zap(&file, 1, 0);
    open_bytes("a.zap", file.bytes, NULL);
    assert_contains(text_at("a.zap.d/a.zap.d/a.zap.d/a.zap.d/a.zap.d/a.zap.d/error.txt"),
                    "limit of 6 archives");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_width_of_count_is_found),
        TEST(counts_may_be_of_all_leaves_and_the_closing_zero_may_be_missing),
        TEST(no_entry_is_lost_or_escapes),
        TEST(entries_are_numbered_where_the_tree_is_unreadable),
        TEST(a_damaged_entry_fails_alone),
        TEST(a_damaged_offset_costs_only_the_entries_that_it_bounds),
        TEST(what_decodes_stands_beside_its_entry_and_yields_to_stored_names),
        TEST(archives_nest_only_so_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
