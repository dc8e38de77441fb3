#include "export/number.h"

#include <math.h>

enum { MOST_DECIMALS = 12 };

static const uint64_t powers[MOST_DECIMALS + 1] = {
    1,        10,        100,        1000,        10000,        100000,        1000000,
    10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
};

/* The eight digits of a value under DIGITS_LIMIT, one a byte, the first lowest. */
static uint64_t spread_digits(uint64_t value)
{
    return __builtin_bswap64(number_digits(value));
}

/* Always stores eight bytes. */
static void store_digits(char *out, uint64_t digits)
{
    const uint64_t text = htole64(digits | ZERO_CHARACTERS);
    memcpy(out, &text, sizeof text);
}

char *number_write_whole(char *out, uint64_t value)
{
    if (value >= DIGITS_LIMIT) {
        out = number_write_whole(out, value / DIGITS_LIMIT);
        store_digits(out, spread_digits(value % DIGITS_LIMIT));
        return out + 8;
    }
    return number_write_digits(out, number_digits(value));
}

char *number_write(char *out, double value)
{
    const double size = fabs(value);
    unsigned decimals = (unsigned)((size < 1e6) + (size < 1e5) + (size < 1e4) + (size < 1e3) +
                                   (size < 100) + (size < 10) + (size < 1));
    while (decimals < MOST_DECIMALS && size > 0 && size * (double)powers[decimals] < 1e6)
        decimals++;
    uint64_t whole = (uint64_t)(int64_t)size;
    uint64_t fraction = (uint64_t)llrint((size - (double)whole) * (double)powers[decimals]);
    if (fraction == powers[decimals]) {
        whole++;
        fraction = 0;
    }
    *out = '-';
    out += value < 0 && (whole | fraction);
    if (whole < 10)
        *out++ = (char)('0' + whole);
    else
        out = number_write_whole(out, whole);
    if (!fraction)
        return out;
    *out++ = '.';
    for (; decimals > 8; decimals--)
        *out++ = '0';
    const uint64_t digits = spread_digits(fraction) >> 8 * (8 - decimals);
    store_digits(out, digits);
    return out + 8 - (unsigned)__builtin_clzll(digits) / 8;
}

char *number_write_exact(char *out, double value)
{
    *out = '-';
    out += signbit(value) != 0;
    /* Nine digits before the point. For a float in the usual range, each step is exact. */
    double scaled = fabs(value);
    int decimals = 0;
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
