/* The scan for roots, which passes over long stretches at a time. */
#include "model/read/roots.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void a_root_is_found_at_any_offset_and_only_with_a_likely_version(void **state)
{
    (void)state;
    enum { SIZE = 1200, ENVELOPE_TAIL = 16 };
    static const struct {
        uint16_t version;
        size_t count;
    } cases[] = {{0xF, 0}, {0x10, 1}, {0xFF, 1}, {0x100, 0}, {0x101, 1}, {0x1FF, 1}, {0x210, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t at = ENVELOPE_BYTES + ENVELOPE_TAIL; at + 4 <= SIZE; at++) {
            uint8_t bytes[SIZE] = {0};
            store_u32(bytes + at - 16, 2);
            store_u32(bytes + at - 12, 1);
            store_u32(bytes + at - 4, SIZE);
            store_u16(bytes + at, TYPE_TRACK);
            store_u16(bytes + at + 2, cases[i].version);
            const struct roots roots = roots_find((struct span){bytes, SIZE}, false);
            assert_int_equal(roots.count, cases[i].count);
            assert_true(!roots.count || roots.items[0].bytes.data == bytes + at);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_root_is_found_at_any_offset_and_only_with_a_likely_version)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
