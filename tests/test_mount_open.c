/* edenfs-open mounts a source once, however often and by whatever path it is opened. */
#include "support/mounts.h"

/* As installed, with an xdg-open that prints its folder's path from the test's own. */
static void need_opener(void)
{
    need_fuse();
    bytes_save(pak_of_blocks(1), "a.pak");
    bytes_save(bytes_of_text("#!/bin/sh\nls \"$1\" >/dev/null && echo \"${1#\"$HOME\"/}\"\n"),
               "bin/xdg-open");
    assert_int_equal(
        run("cp \"$0/edenfs-open\" bin; ln -s \"$0/edenfs\" bin; chmod +x bin/*-open").status, 0);
}

static const char *opened_by(const char *commands)
{
    const struct command_result result =
        run("set -e; export HOME=$(pwd -P) PATH=$PWD/bin:$PATH; %s", commands);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

static int unmount_opened(void **state)
{
    run("for point in edenfs/* odd*/mount*; do fusermount3 -uzq \"$point\"; done; "
        "for i in {1..500}; do test -z \"$(ls edenfs)\" && break; sleep 0.01; done");
    return unmount_and_tear_down(state);
}

#undef TEST
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_set_up, unmount_opened)

DEFINE_TEST(every_path_to_a_source_opens_one_mount)
{
    need_opener();
    assert_string_equal(opened_by("ln -s a.pak soft; ln a.pak hard; cp -p a.pak copy.pak; "
                                  "for name in a.pak $PWD/m/../a.pak soft hard copy.pak; do "
                                  "edenfs-open $name; done"),
                        "edenfs/a\nedenfs/a\nedenfs/a\nedenfs/a\nedenfs/copy\n");
}

DEFINE_TEST(clicks_at_the_same_time_share_a_mount)
{
    need_opener();
    assert_string_equal(opened_by("for i in 1 2 3; do edenfs-open a.pak & done; wait"),
                        "edenfs/a\nedenfs/a\nedenfs/a\n");
}

DEFINE_TEST(a_mount_made_by_hand_is_found_whatever_its_names)
{
    need_opener();
    assert_string_equal(opened_by("odd='odd é,\\x41 [b]'; mkdir -p \"$odd/mount 1\" game; "
                                  "cp a.pak \"$odd\"; edenfs \"$odd/a.pak\" \"$odd/mount 1\"; "
                                  "edenfs-open \"$odd/a.pak\"; "
                                  "cp a.pak game; edenfs game game; edenfs-open game/"),
                        "odd é,\\x41 [b]/mount 1\ngame\n");
}

DEFINE_TEST(a_stale_mount_is_passed_over)
{
    need_opener();
    assert_string_equal(opened_by("edenfs -f a.pak m & until mountpoint -q m; do sleep 0.01; done; "
                                  "edenfs-open a.pak; disown; kill -KILL $!; "
                                  "while stat -f m &>/dev/null; do sleep 0.01; done; "
                                  "edenfs-open a.pak; edenfs-open a.pak"),
                        "m\nedenfs/a\nedenfs/a\n");
}

DEFINE_TEST(a_covered_mount_is_passed_over)
{
    need_opener();
    assert_string_equal(opened_by("cp -p a.pak b.pak; edenfs a.pak m; edenfs b.pak m; "
                                  "edenfs-open a.pak; edenfs-open b.pak; fusermount3 -u m"),
                        "edenfs/a\nm\n");
}

DEFINE_TEST(a_source_that_was_replaced_is_mounted_anew)
{
    need_opener();
    bytes_save(pak_of_blocks(2), "new.pak");
    assert_string_equal(opened_by("touch -d yesterday a.pak; edenfs-open a.pak; mv new.pak a.pak; "
                                  "edenfs-open a.pak; ls -d edenfs/*/001"),
                        "edenfs/a\nedenfs/a-2\nedenfs/a-2/001\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_path_to_a_source_opens_one_mount),
        TEST(clicks_at_the_same_time_share_a_mount),
        TEST(a_mount_made_by_hand_is_found_whatever_its_names),
        TEST(a_stale_mount_is_passed_over),
        TEST(a_covered_mount_is_passed_over),
        TEST(a_source_that_was_replaced_is_mounted_anew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
