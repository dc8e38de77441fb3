/* Game folders: links, odd names, and sources that change. */
#include "support/support.h"

static struct bytes small_pak(const char *text)
{
    return write_simple_pak((const struct bytes[]){bytes_of_text("lead"), bytes_of_text(text)}, 2,
                            20);
}

DEFINE_TEST(archives_open_in_place)
{
    bytes_save(small_pak("one"), "game/CDEuro/data.pak");
    bytes_save(bytes_of_text("hello"), "game/readme.txt");
    bytes_save(bytes_of_text("odd"), "game/a\x1B[2J\xFF.txt");
    bytes_save(small_pak("long"), writer_format("game/long/%0255d", 7));
    open_path("game/", NULL);
    assert_string_equal(names_at(""), "CDEuro a_[2J_.txt long readme.txt ");
    assert_bytes(read_at("CDEuro/data.pak"), small_pak("one"));
    assert_string_equal(text_at("cdeuro/DATA.PAK.D/000/./../000/01/raw.bin"), "one");
    assert_string_equal(text_at(writer_format("long/%0253d.d/000/01/raw.bin", 0)), "long");
}

DEFINE_TEST(links_are_followed_but_not_in_circles)
{
    bytes_save(bytes_of_text("outside"), "elsewhere/file");
    bytes_save(bytes_of_text("inside"), "game/a/file");
    assert_int_equal(run("cd game && mkdir b && ln -s . self && ln -s / top && ln -s ../b a/b && "
                         "ln -s ../a b/a && ln -s two one && "
                         "ln -s one two && ln -s nowhere dangling && ln -s \"$PWD/../elsewhere\" "
                         "out && mkfifo pipe")
                         .status,
                     0);
    open_path("game", NULL);
    assert_string_equal(names_at(""), "a b dangling.error.txt one.error.txt out pipe.error.txt "
                                      "self.error.txt top.error.txt two.error.txt ");
    assert_string_equal(text_at("b/a/file"), "inside");
    assert_string_equal(names_at("a/b"), "a.error.txt ");
    assert_string_equal(text_at("out/file"), "outside");

    assert_true(eden_prepare_mount(open_path("game", NULL), NULL, true, NULL));
    assert_contains(text_at("out.error.txt"), "link out of the mounted folder");
    assert_string_equal(text_at("b/a/file"), "inside");
}

DEFINE_TEST(folders_that_all_link_to_each_other_end)
{
    assert_int_equal(run("for a in a b c d; do mkdir -p game/$a/sub; for b in a b c d; do ln -s "
                         "../$b game/$a/$b; done; done")
                         .status,
                     0);
    open_path("game", NULL);
    assert_string_equal(names_at("a/b/c"), "a.error.txt b.error.txt c.error.txt d.error.txt sub ");
    assert_contains(text_at("a/b/c/d.error.txt"), "limit of 2 links");
}

DEFINE_TEST(folders_nest_only_so_deep)
{
    struct bytes path = bytes_of_text("");
    for (int i = 0; i < 33; i++)
        put_text(&path, "d/");
    bytes_save(bytes_of_text("x"), writer_format("game/%sfile", path.data));
    open_path("game", NULL);
    assert_contains(text_at(writer_format("%serror.txt", path.data)), "limit of 32 folders");
}

DEFINE_TEST(a_source_that_changes_gives_an_error_or_its_old_bytes)
{
    static const char *const changes[] = {
        "truncate -s 3000 game/a.pak",
        "cp -p game/a.pak times && dd if=other of=game/a.pak conv=notrunc && touch -r times "
        "game/a.pak",
        "rm game/a.pak",
        "cp other new && mv new game/a.pak",
    };
    bytes_save(small_pak("new"), "other");
    for (size_t i = 0; i < 2 * LENGTH_OF(changes); i++) {
        const bool is_folder = i % 2;
        const char *path = is_folder ? "a.pak.d/000/01/raw.bin" : "000/01/raw.bin";
        bytes_save(small_pak("old"), "game/a.pak");
        /* File times are only as fine as the kernel's tick. */
        assert_int_equal(run("sleep 0.02").status, 0);
        open_path(is_folder ? "game" : "game/a.pak", "cache=0");
        assert_string_equal(text_at(path), "old");
        assert_string_equal(text_at(is_folder ? "a.pak.d/000/00/raw.bin" : "000/00/raw.bin"),
                            "lead");
        assert_int_equal(run("%s", changes[i / 2]).status, 0);
        if (i / 2 >= 2 && !is_folder)
            assert_string_equal(text_at(path), "old");
        else
            assert_int_equal(read_failure(path).status, EDEN_SYSTEM);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(archives_open_in_place),
        TEST(links_are_followed_but_not_in_circles),
        TEST(folders_that_all_link_to_each_other_end),
        TEST(folders_nest_only_so_deep),
        TEST(a_source_that_changes_gives_an_error_or_its_old_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
