/* A bare number is an unlisted folder, which never disturbs the listed one. */
#include "support/handles.h"
#include "support/mounts.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#define CARS "game/PC/rootcars.pak"
#define SPELLINGS "{001,001_Comet_GT}/{02,02_car_high}"

DEFINE_TEST(every_way_of_copying_a_number_gives_its_files)
{
    need_demo();
    assert_int_equal(run("edentool extract " CARS " all").status, 0);
    assert_string_equal(
        on_mount(CARS, "cp -r m/001/02 a; cp -a m/001/02 b; rsync -a m/001/02 c; mkdir d e; "
                       "tar -C m -c 001/02 | tar -C d -x; cp -a m/001 m/001_Comet_GT e; "
                       "for copy in a b c/02 d/001/02 e/001{,_Comet_GT}/02_car_high; do "
                       "diff -r $copy all/001_Comet_GT/02_car_high; done; find a b c d e -type l"),
        "");
}

DEFINE_TEST(each_spelling_keeps_its_own_path_while_the_others_are_used)
{
    need_demo();
    assert_string_equal(
        on_mount(CARS, "top=$(realpath m); for here in " SPELLINGS "; do (cd $top/$here/textures; "
                       "find $top/" SPELLINGS "/textures $top >/dev/null; "
                       "{ env pwd -P; realpath page_00.png; cd -P ..; pwd; cd -P ..; pwd; "
                       "test .. -ef $top || echo $top/astray; } | "
                       "cut -c $((${#top} + 2))- | xargs); done"),
        "001/02/textures 001/02/textures/page_00.png 001/02 001\n"
        "001/02_car_high/textures 001/02_car_high/textures/page_00.png 001/02_car_high 001\n"
        "001_Comet_GT/02/textures 001_Comet_GT/02/textures/page_00.png 001_Comet_GT/02 "
        "001_Comet_GT\n"
        "001_Comet_GT/02_car_high/textures 001_Comet_GT/02_car_high/textures/page_00.png "
        "001_Comet_GT/02_car_high 001_Comet_GT\n");
}

DEFINE_TEST(walks_of_both_spellings_at_once_agree)
{
    need_demo();
    assert_string_equal(
        on_mount(CARS,
                 "walk() { for i in {1..20}; do find m/$1 -printf '%P %y %s\\n'; done; }; "
                 "walk 001 >a & first=$!; walk 001_Comet_GT >b; wait $first; cmp a b; "
                 "grep -c '^02_car_high/textures d' a; find m -name '[0-9][0-9]' -o -name 001"),
        "20\n");
}

DEFINE_TEST(a_file_is_one_inode_and_is_read_once)
{
    need_demo();
    assert_string_equal(on_mount(CARS " -d",
                                 "cat m/001/02/{model.glb,textures/*} >/dev/null; "
                                 "before=$(grep -cE 'opcode: READ |NOTIFY' log); "
                                 "cat m/" SPELLINGS "/{model.glb,textures/*} >/dev/null; "
                                 "echo $(($(grep -cE 'opcode: READ |NOTIFY' log) - before)); "
                                 "stat -c %i m/" SPELLINGS "/model.glb | sort -u | wc -l; "
                                 "stat -c %i m/" SPELLINGS "{,/textures} | sort -u | wc -l"),
                        "0\n1\n8\n");
}

/* Where in the mount the handle leads, or the error. */
static const char *path_of_handle(struct file_handle *handle)
{
    char *path = NEW(char, PATH_MAX);
    const int opened = open_handle(handle);
    if (opened < 0)
        return strerror(errno);
    assert_true(readlink(writer_format("/proc/self/fd/%d", opened), path, PATH_MAX - 1) > 0);
    close(opened);
    return strstr(path, "/m/") + 1;
}

DEFINE_TEST(a_handle_leads_back_to_its_own_spelling_and_lists_no_number)
{
    static const char *const paths[] = {"m/001", "m/001/02/textures", "m/001/02_car_high",
                                        "m/001_Comet_GT/02", "m/001_Comet_GT/02_car_high/textures"};
    need_demo();
    assert_int_equal(run("edenfs " CARS " m").status, 0);
    const char *listed = run("find m m/001").out;
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        struct file_handle *handle = handle_of(paths[i]);
        evict_inodes();
        assert_string_equal(path_of_handle(handle), paths[i]);
        assert_string_equal(run("find m m/001").out, listed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_way_of_copying_a_number_gives_its_files),
        TEST(each_spelling_keeps_its_own_path_while_the_others_are_used),
        TEST(walks_of_both_spellings_at_once_agree),
        TEST(a_file_is_one_inode_and_is_read_once),
        TEST(a_handle_leads_back_to_its_own_spelling_and_lists_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
