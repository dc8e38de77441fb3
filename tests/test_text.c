/* Text as files hold it. */
#include "base/text.h"
#include "support/support.h"

#define HOLDS(literal)                                                                             \
    text_file_may_hold((struct span){(const uint8_t *)(literal), sizeof(literal) - 1}, "track")

DEFINE_TEST(a_word_is_found_in_any_case_and_encoding)
{
    assert_true(HOLDS("track"));
    assert_true(HOLDS("t T tTrAcK 01"));
    assert_true(HOLDS("\xFF\xFET\0R\0A\0C\0K\0"));
    assert_true(HOLDS("\xFE\xFF\0t\0r\0a\0c\0k"));
}

DEFINE_TEST(a_part_of_a_word_is_not_found)
{
    assert_false(text_file_may_hold((struct span){0}, "track"));
    assert_false(HOLDS("tra ck"));
    assert_false(HOLDS("rack TRAC\0\0"));
    assert_false(HOLDS("t"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_word_is_found_in_any_case_and_encoding),
        TEST(a_part_of_a_word_is_not_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
