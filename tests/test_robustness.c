/* Every parser with its input cut, spoiled, or short of memory. The walk aborts on a broken
 * promise. */
#include "fuzz/targets.h"
#include "support/support.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The allocation that fails, counting from 1; 0 for none. */
static atomic_size_t countdown;

static bool must_fail(void)
{
    size_t left = countdown;
    while (left && !atomic_compare_exchange_weak(&countdown, &left, left - 1))
        continue;
    return left == 1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap sets
 * these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return must_fail() ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct bytes seed_of(const struct target *target, int number)
{
    writer_free_all();
    return target->seed(target, number);
}

DEFINE_TEST(every_seed_is_valid)
{
    for (const struct target *target = targets; target < targets + target_count; target++) {
        for (int i = 0; i < SEEDS_A_TARGET; i++) {
            const struct outcome outcome = run_target(target, seed_of(target, i));
            assert_int_equal(outcome.failures, 0);
            assert_true(outcome.decoded || strcmp(target->name, "scripts") == 0 ||
                        strcmp(target->name, "cue") == 0 || strcmp(target->name, "chd_hunk") == 0);
        }
    }
}

/* Small inputs are cut at every length, and larger ones at some hundreds. */
DEFINE_TEST(a_cut_input_never_gives_more_than_the_whole)
{
    for (const struct target *target = targets; target < targets + target_count; target++) {
        for (int i = 0; i < SEEDS_A_TARGET; i++) {
            const struct bytes seed = seed_of(target, i);
            uint8_t *kept = memcpy(test_malloc(seed.size), seed.data, seed.size);
            const size_t most = run_target(target, seed).decoded;
            for (size_t length = 0; length < seed.size;
                 length += seed.size <= 2400 ? 1 : seed.size / 97 + 1) {
                assert_true(run_target(target, bytes_of(kept, length)).decoded <= most + 1);
                writer_free_all();
            }
            test_free(kept);
        }
    }
}

DEFINE_TEST(a_spoiled_input_gives_the_same_result_each_time)
{
    static const uint32_t poisons[] = {0,          1,          4,          0xFF,
                                       0xFFFF,     0x7FFFFFFF, 0xFFFFFFFF, 0x7FC00000,
                                       0x7F800000, 0xFF800000, 0x1000,     0x10001};
    struct rng rng = {1};
    for (const struct target *target = targets; target < targets + target_count; target++) {
        for (int round = 0; round < 100; round++) {
            struct bytes input = seed_of(target, round % SEEDS_A_TARGET);
            for (int count = rng_range(&rng, 1, 12); count > 0; count--) {
                /* Headers and closing tables are where most decisions are made. */
                const size_t reach = rng_next(&rng) % (rng_chance(&rng, 40) ? 24 : input.size / 4) %
                                     (input.size / 4);
                const size_t word = rng_chance(&rng, 60) ? reach : input.size / 4 - 1 - reach;
                set32(&input, 4 * word,
                      rng_chance(&rng, 30) ? rng_next(&rng) % (uint32_t)input.size
                                           : poisons[rng_next(&rng) % LENGTH_OF(poisons)]);
            }
            const uint64_t digest = run_target(target, input).digest;
            if (round % 4 == 0)
                assert_int_equal(run_target(target, input).digest, digest);
        }
    }
}

/* Returns whether that many allocations were made. */
static bool fail_allocation(const struct target *target, int seed, size_t number, uint64_t wanted)
{
    struct outcome outcome;
    const struct bytes input = seed_of(target, seed);
    countdown = number;
    struct eden_tree *tree = open_target(target, input, &outcome);
    if (tree)
        outcome = walk_target(target, tree);
    const bool was_reached = countdown == 0;
    countdown = 0;
    assert_true(outcome.lacked_memory || outcome.digest == wanted);
    if (tree)
        assert_int_equal(walk_target(target, tree).digest, wanted);
    eden_close(tree);
    return was_reached;
}

static void fail_each_allocation(const struct target *target, int seed)
{
    const uint64_t wanted = run_target(target, seed_of(target, seed)).digest;
    size_t number = 1;
    while (fail_allocation(target, seed, number, wanted))
        number++;
    assert_true(number > 3);
}

DEFINE_TEST(a_failed_allocation_is_an_error_and_is_forgotten)
{
    for (const struct target *target = targets; target < targets + target_count; target++)
        for (int seed = 0; target->stage && seed < 2; seed++)
            fail_each_allocation(target, seed);
}

DEFINE_TEST(so_is_one_in_the_json_library)
{
    static const char *const names[] = {"pak", "sounds", "pc_car"};
    json_set_alloc_funcs(__wrap_malloc, free);
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        fail_each_allocation(find_target(names[i]), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_seed_is_valid),
        TEST(a_cut_input_never_gives_more_than_the_whole),
        TEST(a_spoiled_input_gives_the_same_result_each_time),
        TEST(a_failed_allocation_is_an_error_and_is_forgotten),
        TEST(so_is_one_in_the_json_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
