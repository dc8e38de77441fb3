/* The threads that answer requests, and the files that they push to the kernel. */
#include "support/mounts.h"
#include "writer/models.h"

#define CAR "PC/rootcars.pak.d/001/02"

DEFINE_TEST(a_file_that_is_held_whole_needs_no_read_request)
{
    need_demo();
    assert_int_equal(run("edentool extract game extracted '*.obj'").status, 0);
    assert_string_equal(on_mount("game -d", "for pass in 1 2; do cmp m/" CAR "/model.obj extracted/"
                                            "PC/rootcars.pak.d/001*/02*/model.obj; done; "
                                            "grep -oE 'opcode: READ |NOTIFY' log"),
                        "NOTIFY\n");
}

DEFINE_TEST(a_look_at_a_large_file_does_not_push_it)
{
    enum { SIZE = 9 << 20 };
    need_fuse();
    const struct bytes zeros = bytes_of(NEW(uint8_t, SIZE), SIZE);
    const struct block_design block = {
        .payloads = {plain_payload(bytes_of_text("lead")), packed_payload(zeros)}, .count = 2};
    bytes_save(write_pak(&block, 1, 20, MULTIBLOC), "a.pak");
    assert_string_equal(on_mount("a.pak -d", "head -c 9 m/000/01/raw.bin | wc -c; "
                                             "grep -oE 'opcode: READ |NOTIFY' log | uniq"),
                        "9\nopcode: READ \n");
}

/* A push that waited for another reader's READ would hang the last free thread. */
DEFINE_TEST(readers_of_the_same_files_agree_with_any_number_of_threads)
{
    static const char *const options[] = {"-s", "-o max_threads=2", "-o max_idle_threads=0",
                                          "-o max_threads=3,max_idle_threads=2,clone_fd"};
    need_demo();
    assert_int_equal(run("edentool extract game extracted").status, 0);
    for (size_t i = 0; i < LENGTH_OF(options); i++)
        assert_string_equal(on_mount(writer_format("game %s", options[i]),
                                     "for i in {1..6}; do diff -r m extracted & readers+=\" $!\"; "
                                     "done; for reader in $readers; do wait $reader; done"),
                            "");
    assert_int_equal(run("edenfs game m -o max_threads=0").status, 2);
}

DEFINE_TEST(threads_stop_at_their_limit_and_idle_ones_end)
{
    enum { FILES = 8 };
    need_mock_disk("plain");
    for (int i = 0; i < FILES; i++)
        bytes_save(bytes_of(NEW(uint8_t, 1 << 16), 1 << 16), writer_format("backing/%d", i));
    /* With so small a cache there is no work ahead, so only these threads start. */
    assert_string_equal(
        on_mount("disk -o cache=1M,max_threads=4,max_idle_threads=1",
                 "ls m >/dev/null; threads() { ls /proc/$daemon/task | wc -l; }; idle=$(threads); "
                 "echo '* 60000 60001' >hold; "
                 "for f in m/[0-9]; do cat $f >/dev/null & readers+=\" $!\"; done; "
                 "until test -s held && test $(wc -c <held) -ge 4; do sleep 0.01; done; sleep 0.1; "
                 "wc -c <held; rm hold; wait $readers; "
                 "timeout 20 sh -c \"until test \\$(ls /proc/$daemon/task | wc -l) -le $idle; do "
                 "sleep 0.01; done\""),
        "4\n");
}

DEFINE_TEST(one_thread_is_asked_for_wherever_the_flag_stands)
{
    need_mock_disk("plain");
    for (int i = 0; i < 3; i++)
        bytes_save(bytes_of(NEW(uint8_t, 1 << 16), 1 << 16), writer_format("backing/%d", i));
    assert_string_equal(on_mount("disk -s -o cache=1M,max_threads=4",
                                 "ls m >/dev/null; echo '* 60000 60001' >hold; "
                                 "for f in m/[0-9]; do cat $f >/dev/null & readers+=\" $!\"; done; "
                                 "until test -s held; do sleep 0.01; done; sleep 0.2; "
                                 "wc -c <held; rm hold; wait $readers"),
                        "1\n");
}

DEFINE_TEST(a_library_for_other_sources_is_not_loaded)
{
    need_demo();
    assert_string_equal(on_mount("game/PC",
                                 "cat m/rootcars.pak.d/001/02/model.obj >/dev/null; grep -oE "
                                 "'lib(fuse|archive|sndfile)' /proc/$daemon/maps | uniq"),
                        "libfuse\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_file_that_is_held_whole_needs_no_read_request),
        TEST(a_look_at_a_large_file_does_not_push_it),
        TEST(readers_of_the_same_files_agree_with_any_number_of_threads),
        TEST(threads_stop_at_their_limit_and_idle_ones_end),
        TEST(one_thread_is_asked_for_wherever_the_flag_stands),
        TEST(a_library_for_other_sources_is_not_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
