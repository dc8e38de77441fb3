/* What is made before a reader asks, by counts: each step waits until the workers have settled. */
#include "support/peek.h"
#include "support/support.h"
#include "thread/thread.h"
#include "writer/models.h"

#include <unistd.h>

enum { BLOCKS = 40 };

static void open_cars(const char *options)
{
    struct design designs[BLOCKS];
    designs[0] = design_demo_car(PC_CAR, 0);
    for (int i = 1; i < BLOCKS; i++)
        designs[i] = designs[0];
    const struct written_layout layout = choose_layout(PC_CAR, 0, 1, FIELD_NONE);
    eden_work_ahead(open_bytes("A.PAK", write_archive(designs, BLOCKS, &layout), options));
}

static size_t settle(void)
{
    return peek_settle(current_tree());
}

static struct eden_node *in_block(int block, const char *path)
{
    return node_at(writer_format("%03d/%s", block, path));
}

static bool is_ready(int block, const char *name)
{
    return peek_is_ready(in_block(block, "02"), name);
}

/* As a mount does. Returns whether it had to be made. */
static bool take(int block, const char *name)
{
    struct eden_node *file = in_block(block, writer_format("02/%s", name));
    settle();
    const bool was_ready = is_ready(block, name);
    eden_file_discard(eden_file_open(file, NULL));
    settle();
    return !was_ready;
}

static void take_all(struct eden_node *folder)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    assert_true(eden_list(folder, &entries, &count, NULL));
    for (size_t i = 0; i < count; i++) {
        if (eden_type(entries[i].node) == EDEN_FOLDER)
            take_all(entries[i].node);
        else
            eden_file_discard(eden_file_open(entries[i].node, NULL));
    }
}

static int count_listed(void)
{
    int count = 0;
    for (int block = 0; block < BLOCKS; block++)
        count += peek_is_listed(in_block(block, "02"));
    return count;
}

DEFINE_TEST(browsing_one_block_starts_nothing)
{
    open_cars(NULL);
    for (int block = 0; block < BLOCKS; block++)
        names_at(writer_format("%03d", block));
    take_all(in_block(3, ""));
    assert_int_equal(settle(), 0);
    assert_int_equal(count_listed(), 1);
}

DEFINE_TEST(a_look_at_two_cars_starts_no_sweep)
{
    open_cars(NULL);
    take(3, "model.glb");
    take(20, "model.glb");
    assert_in_range(settle(), 1, 6);
    assert_in_range(count_listed(), 3, 9);
}

DEFINE_TEST(a_reader_of_one_kind_finds_it_ready_and_no_other_is_made)
{
    int misses = 0;
    open_cars(NULL);
    for (int block = 0; block < BLOCKS; block++)
        names_at(writer_format("%03d/02", block));
    for (int block = 0; block < BLOCKS; block++)
        misses += take(block, "model.glb");
    assert_int_equal(misses, 1);
    assert_int_equal(settle(), BLOCKS - misses);
    for (int block = 0; block < BLOCKS; block++)
        assert_false(is_ready(block, "model.obj") || is_ready(block, "preview.png"));
}

DEFINE_TEST(a_walk_finds_folders_listed_and_no_file_is_made)
{
    int misses = 0;
    open_cars(NULL);
    for (int block = 0; block < BLOCKS; block++) {
        misses += !peek_is_listed(in_block(block, "02"));
        for (const char *const *name = (const char *const[]){"00", "01", "02", "02/textures", NULL};
             *name; name++)
            names_at(writer_format("%03d/%s", block, *name));
        settle();
    }
    assert_int_equal(misses, 2);
    assert_int_equal(settle(), 0);
}

DEFINE_TEST(a_reader_that_jumps_about_finds_most_files_ready)
{
    int order[BLOCKS];
    int misses = 0;
    for (int i = 0; i < BLOCKS; i++)
        order[i] = i;
    rng_shuffle(&(struct rng){1}, order, BLOCKS);
    open_cars(NULL);
    for (int i = 0; i < BLOCKS; i++)
        misses += take(order[i], "model.glb");
    assert_in_range(misses, 2, BLOCKS / 3);
    assert_int_equal(settle(), BLOCKS - misses);
}

DEFINE_TEST(what_waits_stays_within_a_third_of_the_budget)
{
    open_cars("cache=12M");
    eden_read_ahead(in_block(0, ""));
    settle();
    assert_in_range(peek_waiting_bytes(current_tree()), 4 << 20, 5 << 20);
    assert_in_range(count_listed(), 1, BLOCKS / 2);
}

DEFINE_TEST(the_cache_keeps_what_may_be_asked_for_and_drops_what_cannot)
{
    open_cars(NULL);
    take(0, "model.glb");
    take_all(in_block(1, ""));
    assert_true(is_ready(1, "raw.bin"));
    for (int block = 2; block < BLOCKS; block++)
        take(block, "model.glb");
    assert_true(is_ready(0, "raw.bin"));
    assert_false(is_ready(1, "raw.bin"));
}

DEFINE_TEST(a_sweep_begins_the_next_archive_early)
{
    open_cars(NULL);
    assert_int_equal(run("mkdir game; cp A.PAK game; cp A.PAK game/B.PAK").status, 0);
    eden_work_ahead(open_path("game", "cache=12M"));
    for (int block = 0; block < 12; block++) {
        if (block == 4)
            assert_false(peek_is_listed(node_at("B.PAK.d")));
        eden_file_discard(
            eden_file_open(node_at(writer_format("A.PAK.d/%03d/02/model.glb", block)), NULL));
        settle();
    }
    assert_true(peek_is_listed(node_at("B.PAK.d/000/02")));
    assert_false(peek_is_listed(node_at("B.PAK.d/001")));
}

DEFINE_TEST(readers_that_decode_on_every_core_come_first)
{
    open_cars(NULL);
    peek_occupy_cores(current_tree(), true);
    eden_read_ahead(in_block(0, ""));
    assert_int_equal(settle(), 0);
    peek_occupy_cores(current_tree(), false);
    assert_true(settle() > 0);
}

DEFINE_TEST(the_core_of_a_waiting_reader_works_ahead_and_leaves_no_hole)
{
    if (core_count() < 2)
        skip();
    open_cars(NULL);
    struct eden_node *held = in_block(1, "00");
    const struct eden_node *later = in_block(2, "00");
    peek_hold(held, true);
    eden_read_ahead(in_block(0, ""));
    peek_wait_for(held, true);
    /* This only ends a wait that would hang. */
    for (int waited = 0; !peek_is_listed(later) && waited < 60000; waited++)
        usleep(1000);
    const bool went_on = peek_is_listed(later);
    peek_wait_for(held, false);
    peek_hold(held, false);
    settle();
    assert_true(went_on);
    for (int block = 1; block <= 4; block++)
        assert_true(is_ready(block, "model.glb") && is_ready(block, "preview.png"));
}

DEFINE_TEST(one_pass_keeps_little_unless_a_budget_is_given)
{
    open_cars(NULL);
    for (int is_given = 0; is_given < 2; is_given++) {
        struct eden_tree *tree = open_path("A.PAK", is_given ? "cache=256M" : NULL);
        keep_to_one_core(true);
        eden_expect_one_pass(tree);
        keep_to_one_core(false);
        for (int block = 0; block < BLOCKS; block++)
            eden_file_close(eden_file_open(in_block(block, "02/model.glb"), NULL));
        assert_int_equal(is_ready(0, "model.glb"), is_given);
        assert_true(is_ready(BLOCKS - 2, "model.glb"));
    }
}

DEFINE_TEST(what_waits_follows_the_smaller_budget_of_one_pass)
{
    open_cars(NULL);
    keep_to_one_core(true);
    eden_expect_one_pass(current_tree());
    keep_to_one_core(false);
    eden_read_ahead(in_block(0, ""));
    settle();
    assert_in_range(peek_waiting_bytes(current_tree()), (16 << 20) / 3, 7 << 20);
    assert_true(is_ready(1, "model.glb"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(browsing_one_block_starts_nothing),
        TEST(a_look_at_two_cars_starts_no_sweep),
        TEST(a_reader_of_one_kind_finds_it_ready_and_no_other_is_made),
        TEST(a_walk_finds_folders_listed_and_no_file_is_made),
        TEST(a_reader_that_jumps_about_finds_most_files_ready),
        TEST(what_waits_stays_within_a_third_of_the_budget),
        TEST(the_cache_keeps_what_may_be_asked_for_and_drops_what_cannot),
        TEST(a_sweep_begins_the_next_archive_early),
        TEST(readers_that_decode_on_every_core_come_first),
        TEST(the_core_of_a_waiting_reader_works_ahead_and_leaves_no_hole),
        TEST(one_pass_keeps_little_unless_a_budget_is_given),
        TEST(what_waits_follows_the_smaller_budget_of_one_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
