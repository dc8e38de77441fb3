#include "export/number.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

enum { DIGITS_LIMIT = 100000000, MOST_DECIMALS = 12, LEAST_EXPONENT = 8 - MOST_DECIMALS };

static const uint64_t powers[MOST_DECIMALS + 1] = {
    1,        10,        100,        1000,        10000,        100000,        1000000,
    10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
};

/* The eight digits of a value under DIGITS_LIMIT, one a byte, the last lowest. */
static uint64_t digits_of(uint64_t value)
{
    /* All are divided at once, with no branch. */
    const uint64_t fours = value / 10000 << 32 | value % 10000;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007FU;
    const uint64_t twos = hundreds << 16 | (fours - 100 * hundreds);
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    return tens << 8 | (twos - 10 * tens);
}

/* Always stores eight bytes. */
static char *write_digits(char *out, uint64_t digits, unsigned skipped)
{
    const uint64_t text = htobe64(digits << 8 * skipped | 0x3030303030303030U);
    memcpy(out, &text, sizeof text);
    return out + 8 - skipped;
}

char *number_write_whole(char *out, uint64_t value)
{
    if (value >= DIGITS_LIMIT)
        return write_digits(number_write_whole(out, value / DIGITS_LIMIT),
                            digits_of(value % DIGITS_LIMIT), 0);
    const uint64_t digits = digits_of(value);
    return write_digits(out, digits, (unsigned)__builtin_clzll(digits | 1) / 8);
}

/* The numeral of n is that of n / 10, with one more digit. */
struct numeral *numerals_new(size_t count)
{
    const size_t decades = count / 10 + 1;
    struct numeral *numerals = malloc(10 * decades * sizeof *numerals);
    for (size_t decade = 0; numerals && decade < decades; decade++) {
        const struct numeral start = decade ? numerals[decade] : (struct numeral){0};
        struct numeral *next = &numerals[10 * decade];
        for (int digit = 0; digit < 10; digit++, next++) {
            *next = start;
            next->digits[start.length] = (char)('0' + digit);
            next->length = (uint8_t)(start.length + 1);
        }
    }
    return numerals;
}

/* The power of ten of the first digit, kept between LEAST_EXPONENT and 8. */
static inline int exponent_of(double size)
{
    static const double next_tens[] = {1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2,     1e3,
                                       1e4,  1e5,  1e6,  1e7, 1e8, INFINITY};
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    /* 1233 / 4096 is log10(2), so this is the exponent or one less. */
    const int guess = ((int)(bits >> 52) - 1023) * 1233 >> 12;
    const int kept = guess < LEAST_EXPONENT ? LEAST_EXPONENT : guess > 8 ? 8 : guess;
    return kept + (size >= next_tens[kept - LEAST_EXPONENT]);
}

char *number_write_exact(char *out, double value)
{
    *out = '-';
    out += signbit(value) != 0;
    /* Nine digits before the point. For a float in the usual range, each step is exact. */
    int decimals = 8 - exponent_of(fabs(value));
    double scaled = fabs(value) * (double)(int64_t)powers[decimals];
    for (; scaled >= 1e9; decimals--)
        scaled /= 10;
    for (; scaled > 0 && scaled < 1e8; decimals++)
        scaled *= 10;
    const uint64_t digits = (uint64_t)llrint(scaled);
    if (decimals < 0 || decimals > MOST_DECIMALS) {
        out = number_write_whole(out, digits);
        *out++ = 'e';
        *out++ = decimals < 0 ? '+' : '-';
        return number_write_whole(out, (uint64_t)(decimals < 0 ? -decimals : decimals));
    }
    /* A leading 1 keeps the fraction's zeros, and the point then replaces it. */
    const int shown = decimals ? decimals : 1;
    char *point = number_write_whole(out, digits / powers[decimals]);
    out = number_write_whole(point, powers[shown] + digits % powers[decimals]);
    *point = '.';
    while (out > point + 2 && out[-1] == '0')
        out--;
    return out;
}
