/* Work and memory follow the job. Both are counted, never timed. */
#include "support/mounts.h"

#include <stdlib.h>

static size_t comparisons;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap sets
 * these names. */
int __real_text_compare_folded(const char *a, const char *b);

int __wrap_text_compare_folded(const char *a, const char *b)
{
    comparisons++;
    return __real_text_compare_folded(a, b);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static size_t opens_for_listing(int archives)
{
    const struct stored_file file = {"other.scr", bytes_of_text("none"), false};
    for (int i = 0; i < archives; i++)
        bytes_save(i % 2 ? pak_of_blocks(1) : write_zap(&file, 1, 0),
                   writer_format("backing/%d/%d.any", archives, i));
    assert_int_equal(run("rm -f opens; edentool ls -R disk/%d", archives).status, 0);
    return load_file("opens").size;
}

DEFINE_TEST(four_times_the_archives_take_four_times_the_opens)
{
    need_mock_disk("plain");
    const size_t few = opens_for_listing(20);
    assert_in_range(opens_for_listing(80), few, 4 * few);
}

DEFINE_TEST(neither_a_miss_nor_a_search_for_a_script_scans_the_folder)
{
    enum { ARCHIVES = 1000, SEARCH = 30 };
    for (int i = 0; i < ARCHIVES; i++)
        bytes_save(pak_of_blocks(1), writer_format("g/%d.pak", i));
    open_path("g", NULL);
    assert_true(exists("0.pak.d/000"));
    comparisons = 0;
    assert_false(exists("500.missing"));
    assert_in_range(comparisons, 1, SEARCH);
    comparisons = 0;
    assert_true(exists("1.PAK.D/000"));
    assert_in_range(comparisons, 1, 4 * SEARCH);
}

/* In MiB, from a line of the daemon's /proc/PID/status after the commands. */
static long memory_after(const char *options, const char *commands, const char *key)
{
#ifdef IS_SANITIZED
    print_message("skipped, since a sanitizer has its own heap\n");
    skip();
#endif
    need_fuse();
    assert_int_equal(run("make_game game 2").status, 0);
    const char *script = writer_format("%s; sed -n 's/%s://p' /proc/$daemon/status", commands, key);
    return strtol(on_mount(writer_format("game -o %s", options), script), NULL, 10) >> 10;
}

DEFINE_TEST(the_peak_stays_near_the_budget)
{
    assert_in_range(memory_after("cache=64M", "find m -size +1 >/dev/null", "VmHWM"), 64,
                    64 * 5 / 4 + 32);
}

DEFINE_TEST(memory_goes_back_once_files_close)
{
    /* The daemon hears of a close only later, so the last loop waits for that. */
    static const char commands[] =
        "resident() { awk '/VmRSS/ {print int($2 / 1024)}' /proc/$daemon/status; }; "
        "(for f in m/rootcars.pak.d/*/*/model.{obj,glb}; do exec {held}<$f; done; "
        "test $(resident) -gt 104); "
        "for i in {1..200}; do test $(resident) -le 52 || sleep 0.1; done";
    assert_in_range(memory_after("cache=16M", commands, "VmRSS"), 1, 52);
}

DEFINE_TEST(sheets_with_foreign_names_do_not_scan_the_folder)
{
    size_t costs[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < (round ? 800 : 200); i++)
            bytes_save(bytes_of_text("FILE \"с я.bin\" BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n"),
                       writer_format("g/é%d.cue", i));
        open_path("g", NULL);
        comparisons = 0;
        assert_true(exists("é0.cue.d"));
        costs[round] = comparisons;
    }
    assert_true(costs[0] > 0);
    assert_in_range(costs[1], costs[0], 6 * costs[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(four_times_the_archives_take_four_times_the_opens),
        TEST(neither_a_miss_nor_a_search_for_a_script_scans_the_folder),
        TEST(the_peak_stays_near_the_budget),
        TEST(memory_goes_back_once_files_close),
        TEST(sheets_with_foreign_names_do_not_scan_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
