/*
 * One number is a long chain of steps that each wait for the last. So each step is done for all the
 * numbers at once, in a loop with no branch, which the compiler turns into vector instructions.
 */
#include "export/number_lines.h"

#include <endian.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>

/* So that each caller compiles it for its own instructions. */
#define INLINE __attribute__((always_inline)) static inline

enum { DIGITS = 7, MOST_DECIMALS = 12, FORMS = 2 * (MOST_DECIMALS + 1), TEXT_BYTES = 16 };

/* A little under what rounds to eight digits, so that no error in scaling can reach that. */
#define TOO_LARGE (1e7 - 0.501)

/* The text of a number is picked from a zero, its digits, and these. */
enum { PICK_ZERO, PICK_POINT = 1 + DIGITS, PICK_MINUS, PICK_SPACE };
static const char pickable[TEXT_BYTES] = "00000000.- ";

/* How a number is written, after a space. */
struct form {
    uint8_t picks[TEXT_BYTES];
    uint8_t lengths[TEXT_BYTES]; /* by the number of zeros that its digits end in */
};

/* By twice the decimals, plus one if it is negative. */
static struct form forms[FORMS];

static void fill_form(struct form *form, int decimals, bool is_negative)
{
    uint8_t length = 0;
    form->picks[length++] = PICK_SPACE;
    if (is_negative)
        form->picks[length++] = PICK_MINUS;
    for (int place = decimals < DIGITS ? DIGITS - 1 : decimals; place >= 0; place--) {
        if (place == decimals - 1)
            form->picks[length++] = PICK_POINT;
        form->picks[length++] = (uint8_t)(place < DIGITS ? DIGITS - place : PICK_ZERO);
    }
    for (int zeros = 0; zeros <= DIGITS; zeros++) {
        const bool is_whole = zeros >= decimals || zeros == DIGITS;
        form->lengths[zeros] = (uint8_t)(length - (is_whole ? decimals + (decimals > 0) : zeros));
    }
}

static void fill_forms(void)
{
    for (int i = 0; i < FORMS; i++)
        fill_form(&forms[i], i / 2, i % 2);
}

struct rounded {
    int32_t forms[MOST_LINE_VALUES];
    /* The first is 0 unless the number is too large. */
    uint8_t digits[MOST_LINE_VALUES][1 + DIGITS];
};

/* Takes `places` more decimals if the digits have room for them. */
INLINE void shift(double size, double *factor, double *form, double power, double places)
{
    const bool fits = size * *factor < TOO_LARGE / power;
    *factor *= fits ? power : 1;
    *form += fits ? 2 * places : 0;
}

INLINE void round_all(const double *restrict values, size_t count, struct rounded *restrict rounded)
{
    uint32_t scaled[MOST_LINE_VALUES];
    uint16_t fours[2 * MOST_LINE_VALUES];
    uint16_t twos[4 * MOST_LINE_VALUES];
    uint8_t *const ones = (uint8_t *)rounded->digits;
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(values[i]) < TOO_LARGE ? fabs(values[i]) : 1e7;
        double factor = 1;
        double form = 0;
        shift(size, &factor, &form, 1e6, 6);
        shift(size, &factor, &form, 1e3, 3);
        shift(size, &factor, &form, 1e2, 2);
        shift(size, &factor, &form, 1e1, 1);
        scaled[i] = (uint32_t)(int32_t)rint(size * factor);
        rounded->forms[i] = (int32_t)(form + (values[i] * factor < -0.5 ? 1.0 : 0.0));
    }
    for (size_t i = 0; i < count; i++) {
        fours[2 * i] = (uint16_t)(scaled[i] / 10000);
        fours[2 * i + 1] = (uint16_t)(scaled[i] % 10000);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        twos[2 * i] = fours[i] / 100;
        twos[2 * i + 1] = fours[i] % 100;
    }
    for (size_t i = 0; i < 4 * count; i++) {
        ones[2 * i] = (uint8_t)(twos[i] / 10);
        ones[2 * i + 1] = (uint8_t)(twos[i] % 10);
    }
}

static char *write_large(char *out, double value)
{
    out[0] = ' ';
    out[1] = '-';
    return number_write_whole(out + 1 + (value < 0), (uint64_t)llrint(fabs(value)));
}

/* Stores TEXT_BYTES. */
typedef void picker(char *out, const uint8_t digits[1 + DIGITS], const struct form *form);

INLINE char *write_lines(char *out, struct number_lines lines, picker *pick)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const size_t keyword_length = strlen(lines.keyword);
    const char start[LONGEST_KEYWORD] = {lines.keyword[0], lines.keyword[1]};
    struct rounded rounded;
    pthread_once(&once, fill_forms);
    round_all(lines.values, lines.count, &rounded);
    for (size_t first = 0; first < lines.count; first += lines.across) {
        out = (char *)memcpy(out, start, sizeof start) + keyword_length;
        for (size_t i = first; i < first + lines.across; i++) {
            const struct form *form = &forms[rounded.forms[i]];
            uint64_t digits = 0;
            memcpy(&digits, rounded.digits[i], sizeof digits);
            if (__builtin_expect(rounded.digits[i][0], 0)) {
                out = write_large(out, lines.values[i]);
                continue;
            }
            pick(out, rounded.digits[i], form);
            out += form->lengths[(unsigned)__builtin_clzll(le64toh(digits) | 1) / 8];
        }
        *out++ = '\n';
    }
    return out;
}

static inline void pick_plainly(char *out, const uint8_t digits[1 + DIGITS],
                                const struct form *form)
{
    char from[TEXT_BYTES];
    memcpy(from, pickable, sizeof from);
    for (size_t i = 0; i <= DIGITS; i++)
        from[i] = (char)('0' + digits[i]);
    for (size_t i = 0; i < TEXT_BYTES; i++)
        out[i] = from[form->picks[i]];
}

char *number_lines_write_plainly(char *out, struct number_lines lines)
{
    return write_lines(out, lines, pick_plainly);
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,lzcnt")))

AVX2 static inline void pick_at_once(char *out, const uint8_t digits[1 + DIGITS],
                                     const struct form *form)
{
    const __m128i from = _mm_loadu_si64(digits) | _mm_loadu_si128((const void *)pickable);
    _mm_storeu_si128((void *)out,
                     _mm_shuffle_epi8(from, _mm_loadu_si128((const void *)form->picks)));
}

AVX2 static char *write_with_vectors(char *out, struct number_lines lines)
{
    return write_lines(out, lines, pick_at_once);
}
#endif

char *number_lines_write(char *out, struct number_lines lines)
{
#ifdef __x86_64__
    /* Every processor with AVX2 has LZCNT. */
    if (__builtin_cpu_supports("avx2"))
        return write_with_vectors(out, lines);
#endif
    return number_lines_write_plainly(out, lines);
}
