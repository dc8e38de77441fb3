/* Arenas, the partner thread, and libraries that are loaded on demand. */
#include "base/arena.h"
#include "base/library.h"
#include "support/support.h"
#include "thread/partner.h"

static bool move_arrays(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct arena *from = context;
    arena_join_run(from, arena);
    for (size_t room = 4; room < 300000; room *= 4) {
        uint32_t *items = ARENA_ROOM(from, uint32_t, room);
        const uint32_t *next = ARENA_COPY(from, &(const uint32_t){77}, 1);
        for (uint32_t i = 0; i < room / 2; i++)
            items[i] = i;
        const uint32_t *moved = ARENA_MOVE(arena, from, items, room / 2);
        assert_int_equal(*next, 77);
        arena_free(from);
        for (uint32_t i = 0; i < room / 2; i++)
            assert_int_equal(moved[i], i);
    }
    /* Only the halves count, and they come to 700 KB. */
    assert_in_range(arena->bytes, 690000, 800000);
    return true;
}

static bool reuse_memory(struct arena *arena, void *context, struct error *error)
{
    (void)context;
    (void)error;
    for (size_t size = 1; size < 200000; size += size / 2 + 1) {
        memset(ARENA_ROOM(arena, uint8_t, size), 0xFF, size);
        arena_reset(arena);
        assert_memory_equal(ARENA_NEW(arena, uint8_t, size), NEW(uint8_t, size), size);
        arena_reset(arena);
    }
    for (int width = 250; width < 260; width++)
        assert_string_equal(arena_format(arena, "%*d", width, 7), writer_format("%*d", width, 7));
    return true;
}

DEFINE_TEST(a_moved_array_outlives_its_first_arena)
{
    run_job(move_arrays, &(struct arena){0});
}

DEFINE_TEST(reused_memory_is_zeroed_and_text_is_never_cut)
{
    run_job(reuse_memory, &(struct arena){0});
}

static void count(void *context)
{
    ++*(int *)context;
}

DEFINE_TEST(each_task_of_a_pair_runs_once_with_or_without_a_partner)
{
    struct partner partner = {0};
    int runs[2] = {0};
    for (int round = 1; round <= 20000; round++) {
        if (round == 10)
            partner_start(&partner);
        partner_share(&partner, count, &runs[0], &runs[1]);
        assert_true(runs[0] == round && runs[1] == round);
    }
    partner_stop(&partner);
}

DEFINE_TEST(a_missing_library_or_function_is_named)
{
    double (*function)(double) = NULL;
    const struct import imports[] = {{"fabs", &function}, {"no_such_function", &function}};
    struct error error;
    assert_true(library_load(&(struct library){"libm.so.6", imports, 1, false}, &error));
    assert_true(function(-2) == 2);
    assert_false(library_load(&(struct library){"libm.so.6", imports, 2, false}, &error));
    assert_contains(error.text, "no_such_function");
    assert_false(library_load(&(struct library){"libnone.so.0", imports, 1, false}, &error));
    assert_contains(error.text, "libnone.so.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_moved_array_outlives_its_first_arena),
        TEST(reused_memory_is_zeroed_and_text_is_never_cut),
        TEST(each_task_of_a_pair_runs_once_with_or_without_a_partner),
        TEST(a_missing_library_or_function_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
