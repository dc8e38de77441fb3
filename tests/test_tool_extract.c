/* edentool extract overwrites nothing, loses nothing and leaks nothing. */
#include "support/mounts.h"

static void save_text(const char *text, const char *path)
{
    bytes_save(bytes_of_text(text), path);
}

DEFINE_TEST(no_file_of_the_source_is_replaced_however_it_is_reached)
{
    static const char *const arrangements[] = {
        "mv out g/sub; ln -s g/sub out", /* the destination lies in the source */
        "ln -s ../out g/sub",            /* behind a link to a folder */
        "ln -s ../out/readme.txt g/other.txt",
        "mv out deep; mkdir -p g/a; ln -s ../../deep g/a/b; ln -s deep out",
    };
    for (size_t i = 0; i < LENGTH_OF(arrangements); i++) {
        save_text("top", "g/readme.txt");
        save_text("mine", "out/readme.txt");
        const struct command_result result =
            run("%s; edentool extract --force g out", arrangements[i]);
        assert_contains(result.err,
                        "readme.txt: that place is read-only, or is part of the source");
        assert_int_equal(result.status, 1);
        assert_string_equal(run("cat out/readme.txt; rm -rf g out deep").out, "mine");
    }
}

DEFINE_TEST(a_new_folder_in_the_source_is_skipped_however_it_is_named)
{
    save_text("top", "g/readme.txt");
    assert_string_equal(
        run("edentool extract g $'g/out\\xff' >/dev/null && ls -A g/out*; rm -r g/out*").out,
        "index.html\nreadme.txt\n");
    assert_string_equal(run("mkdir elsewhere; ln -s ../elsewhere g/link; edentool extract g "
                            "elsewhere/out >/dev/null && find elsewhere/out -mindepth 1 | sort")
                            .out,
                        "elsewhere/out/index.html\nelsewhere/out/readme.txt\n");
}

DEFINE_TEST(a_disk_that_ignores_case_gets_every_file)
{
    static const char *const names[] = {"Menu.txt", "menu.txt", "menu (2).txt", "a?b", "a:b", "a_b",
                                        "dot.",     "Sub/x",    "sub/x",        "É",   "é"};
    need_mock_disk("fat");
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        save_text(names[i], writer_format("g/%s", names[i]));
    for (int pass = 0; pass < 2; pass++) {
        const struct command_result result = run("edentool extract --force g disk/out");
        assert_int_equal(result.status, 0);
        assert_contains(result.out, "Extracted 12 files");
        assert_contains(result.out, "Renamed: the paths of 6 files");
        assert_string_equal(
            run("cd backing/out; grep -r --exclude=index.html . | LC_ALL=C sort").out,
            "a_b (2):a:b\na_b (3):a?b\na_b:a_b\ndot_:dot.\n"
            "menu (2).txt:menu (2).txt\nmenu (3).txt:menu.txt\nmenu.txt:Menu.txt\n"
            "sub (2)/x:sub/x\nsub/x:Sub/x\né (2):é\né:É\n");
    }
    const struct command_result plain =
        run("edentool extract g out && diff -r -x index.html g out");
    assert_int_equal(plain.status, 0);
    assert_lacks(plain.out, "Renamed");
}

DEFINE_TEST(sigkill_leaves_no_half_file_under_its_real_name)
{
    need_mock_disk("plain");
    const struct command_result result =
        run("truncate -s 4M backing/file; echo 'file 2000000 2000001' >hold; "
            "edentool extract disk out & until test -s held; do sleep 0.01; done; kill -KILL $!; "
            "rm hold; wait; rm -f out/index.html; ls out; find out -type f -size +1 | wc -l; "
            "edentool extract --force disk out >/dev/null && cmp out/file backing/file");
    assert_string_equal(result.out, "1\n");
    assert_int_equal(result.status, 0);
}

DEFINE_TEST(a_copy_is_no_more_open_than_its_source)
{
    bytes_save(pak_of_blocks(1), "g/open.pak");
    bytes_save(pak_of_blocks(1), "g/shut.pak");
    assert_string_equal(
        run("chmod 600 g/shut.pak; edentool extract g out >/dev/null; cd out; "
            "stat -c %%a {open,shut}.pak{,.d,.d/000,.d/000/00_data/raw.bin} | xargs")
            .out,
        "644 755 755 644 600 700 700 600\n");
    assert_string_equal(run("edentool extract g/shut.pak new/alone/ >/dev/null; "
                            "stat -c %%a new new/alone new/alone/archive.json | xargs")
                            .out,
                        "755 700 600\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_file_of_the_source_is_replaced_however_it_is_reached),
        TEST(a_new_folder_in_the_source_is_skipped_however_it_is_named),
        TEST(a_disk_that_ignores_case_gets_every_file),
        TEST(sigkill_leaves_no_half_file_under_its_real_name),
        TEST(a_copy_is_no_more_open_than_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
