/* A read error is reported, costs only what it touches, and is never remembered. */
#include "support/mounts.h"
#include "writer/media.h"
#include "writer/models.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BLOCKS = 234, SECTOR = 2048 };

static void fail_reads(const char *path, int from, int to)
{
    bytes_save(bytes_of_text(writer_format("%s %d %d", path, from, to)), "eio");
}

static void fail_block(int number)
{
    fail_reads("r.pak", (number + 1) * SECTOR, (number + 1) * SECTOR + 1);
}

DEFINE_TEST(an_unreadable_table_costs_its_own_block)
{
    static const int numbers[] = {0, 230};
    need_mock_disk("plain");
    bytes_save(pak_of_blocks(BLOCKS), "backing/r.pak");
    for (size_t i = 0; i < LENGTH_OF(numbers); i++) {
        fail_block(numbers[i]);
        const struct command_result result = run("edentool extract disk/r.pak out");
        assert_int_equal(result.status, 3);
        assert_contains(result.err, writer_format("%03d: the block cannot be read", numbers[i]));
        assert_string_equal(run("find out -name raw.bin | wc -l; rm -r out").out, "233\n");
    }
    assert_string_equal(on_mount("disk/r.pak",
                                 "find m -name raw.bin | wc -l; ls m/230 || echo refused; "
                                 "grep -c problem m/archive.json; rm eio; cat m/230/00/raw.bin; "
                                 "grep -c problem m/archive.json || true"),
                        "233\nrefused\n1\nlead0\n");
}

DEFINE_TEST(an_unreadable_model_costs_no_other_its_layout)
{
    const struct written_layout layout = choose_layout(VR2_CAR, 0, 1, FIELD_NONE);
    struct design cars[3];
    struct rng rng = {1};
    for (size_t i = 0; i < LENGTH_OF(cars); i++)
        cars[i] = design_random(VR2_CAR, &rng, 0, 0);
    need_mock_disk("plain");
    bytes_save(write_archive(cars, LENGTH_OF(cars), &layout), "backing/r.pak");
    open_path("backing/r.pak", NULL);
    const int spot = (int)number_at("001/02/info.json", "offset") + 4 * SECTOR;
    fail_reads("r.pak", spot, spot + 1);
    open_path("disk/r.pak", NULL);
    assert_true(exists("000/02/model.obj") && exists("002/02/model.obj"));
    assert_false(exists("001/02/model.obj"));
    assert_int_equal(run("edentool layout disk/r.pak").status, 3);
    assert_int_equal(unlink("eio"), 0);
    assert_true(exists("001/02/model.obj"));
}

static size_t heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

DEFINE_TEST(listing_again_and_again_takes_no_memory_and_keeps_old_nodes_valid)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    need_mock_disk("plain");
    bytes_save(pak_of_blocks(BLOCKS), "backing/r.pak");
    fail_block(230);
    struct eden_node *root = eden_root(open_path("disk/r.pak", NULL));
    struct eden_node *old = node_at("001/00/raw.bin");
    const size_t before = heap_in_use();
    for (int i = 0; i < 10; i++)
        assert_true(eden_list(root, &entries, &count, NULL));
    assert_in_range(heap_in_use(), 0, before + (100 << 10));
    assert_false(eden_is_complete(root, NULL));
    assert_int_equal(unlink("eio"), 0);
    assert_string_equal(text_at("230/00/raw.bin"), "lead");
    assert_true(eden_is_complete(root, NULL));
    assert_ptr_equal(eden_parent(node_at("230")), root);
    assert_string_equal(entries[2].name, "000");
    assert_non_null(eden_file_open(old, NULL));
}

DEFINE_TEST(a_lack_of_descriptors_drops_no_label_for_good)
{
    bytes_save(pak_of_blocks(1), "r.pak");
    bytes_save(bytes_of_text("CAR 0 \"Name\""), "r.scr");
    struct eden_node *root = eden_root(open_path("r.pak", NULL));
    struct rlimit limit;
    struct eden_error error;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max}), 0);
    const bool has_label = exists("000_Name");
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_false(has_label);
    assert_false(eden_is_complete(root, &error));
    assert_contains(error.text, "Too many open files");
    assert_string_equal(names_at(""), "archive.json 000_Name ");
}

DEFINE_TEST(an_unreadable_script_is_reported_and_read_again)
{
    const struct stored_file script = {"r.scr", bytes_of_text("CAR 0 \"Name\""), false};
    need_mock_disk("plain");
    bytes_save(pak_of_blocks(1), "backing/r.pak");
    for (int is_zapped = 0; is_zapped < 2; is_zapped++) {
        bytes_save(is_zapped ? write_zap(&script, 1, 0) : script.bytes,
                   is_zapped ? "backing/s.zap" : "backing/r.scr");
        fail_reads(is_zapped ? "s.zap" : "r.scr", 0, 1);
        const struct command_result result = run("edentool extract --force disk/r.pak out");
        assert_contains(result.err, "gives no labels: cannot read the source");
        assert_int_equal(result.status, 3);
        assert_string_equal(
            on_mount("disk/r.pak", "ls m | xargs; test ! -e m/000_Name; cat m/000/00/raw.bin; rm "
                                   "eio; test -e m/000_Name; ls m | xargs; rm backing/*.[sz]*"),
            "000 archive.json index.html labels.error.txt\nlead000_Name archive.json index.html\n");
    }
}

DEFINE_TEST(a_neighbour_that_changes_is_no_error_of_the_archive)
{
    bytes_save(pak_of_blocks(1), "g/r.pak");
    assert_int_equal(run("echo first | tee g/log >g/gone").status, 0);
    open_path("g", NULL);
    assert_string_equal(names_at(""), "gone log r.pak r.pak.d ");
    assert_int_equal(run("echo second >>g/log; rm g/gone").status, 0);
    assert_string_equal(names_at("r.pak.d"), "archive.json 000 ");
}

DEFINE_TEST(an_error_file_goes_once_the_file_can_be_read)
{
    need_mock_disk("plain");
    bytes_save(pak_of_blocks(1), "backing/r.pak");
    bytes_save(write_vag(make_tone(8000, 56, 440, 440), 8000, true), "backing/s.vag");
    fail_reads("*", 0, 1);
    assert_string_equal(on_mount("disk", "ls m | xargs; echo 'r.pak 0 1' >eio; ls m | xargs; "
                                         "test ! -e m/r.pak.d; rm eio; test -e m/r.pak.d; "
                                         "test ! -e m/r.pak.error.txt; ls m | xargs"),
                        "index.html r.pak r.pak.error.txt s.vag s.vag.error.txt\n"
                        "index.html r.pak r.pak.error.txt s.vag s.vag.wav\n"
                        "index.html r.pak r.pak.d s.vag s.vag.wav\n");
}

DEFINE_TEST(an_unreadable_entry_of_a_zap_costs_no_other)
{
    struct rng rng = {1};
    const struct stored_file files[] = {{"a.txt", rng_bytes(&rng, 30000), false},
                                        {"b.txt", bytes_of_text("two"), false}};
    need_mock_disk("plain");
    bytes_save(write_zap(files, 2, 0), "backing/s.zap");
    fail_reads("s.zap", 20000, 20001);
    open_path("disk/s.zap", NULL);
    assert_string_equal(names_at(""), "a.txt a.txt.error.txt b.txt ");
    assert_string_equal(names_at(""), "a.txt a.txt.error.txt b.txt ");
    assert_string_equal(text_at("b.txt"), "two");
    assert_int_equal(unlink("eio"), 0);
    assert_bytes(read_at("a.txt"), files[0].bytes);
}

DEFINE_TEST(listing_waits_for_no_reader)
{
    struct rng rng = {1};
    struct bytes sound = {0};
    need_mock_disk("plain");
    for (int i = 0; i < 200; i++)
        put_xa_sector(&sound, &rng, 0, XA_STEREO);
    for (int i = 0; i < 11; i++)
        bytes_save(sound, writer_format("backing/sounds/%d.xa", i));
    bytes_save(sound, "backing/other/file");
    /* The readers are held halfway to the end. The timeout only ends a listing that would hang. */
    assert_string_equal(
        on_mount(
            "disk",
            "ls m/sounds/*.d >/dev/null; echo 'sounds/* 300000 300001' >hold; "
            "for f in m/sounds/*.d/*.wav; do tail -c 9 $f >/dev/null & readers+=\" $!\"; done; "
            "until test -s held && test $(wc -c <held) -ge 10; do sleep 0.01; done; "
            "{ ls m/other >listed & }; timeout 20 sh -c 'until test -s listed; do sleep 0.01; "
            "done' && echo listed; rm hold; wait $readers $!"),
        "listed\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_unreadable_model_costs_no_other_its_layout),
        TEST(an_unreadable_table_costs_its_own_block),
        TEST(listing_again_and_again_takes_no_memory_and_keeps_old_nodes_valid),
        TEST(a_lack_of_descriptors_drops_no_label_for_good),
        TEST(an_unreadable_script_is_reported_and_read_again),
        TEST(a_neighbour_that_changes_is_no_error_of_the_archive),
        TEST(an_error_file_goes_once_the_file_can_be_read),
        TEST(an_unreadable_entry_of_a_zap_costs_no_other),
        TEST(listing_waits_for_no_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
