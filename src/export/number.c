#include "export/number.h"

#include <endian.h>
#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 12, GROUP = 100000000 };

#define ZERO_CHARACTERS 0x3030303030303030U

static const uint64_t powers[MOST_DECIMALS + 1] = {
    1,        10,        100,        1000,        10000,        100000,        1000000,
    10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
};

/* The eight digits of a value under GROUP, one a byte, the first lowest. All are divided at once,
 * with no branch. */
static uint64_t spread_digits(uint64_t value)
{
    const uint64_t fours = value / 10000 | value % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007FU;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    return tens | (twos - 10 * tens) << 8;
}

/* Always stores eight bytes. */
static void store_digits(char *out, uint64_t digits)
{
    const uint64_t text = htole64(digits | ZERO_CHARACTERS);
    memcpy(out, &text, sizeof text);
}

char *number_write_whole(char *out, uint64_t value)
{
    if (value >= GROUP) {
        out = number_write_whole(out, value / GROUP);
        store_digits(out, spread_digits(value % GROUP));
        return out + 8;
    }
    const uint64_t digits = spread_digits(value);
    const unsigned leading_zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    store_digits(out, digits >> 8 * leading_zeros);
    return out + 8 - leading_zeros;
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
    out = number_write_whole(out + (value < 0 && (whole | fraction)), whole);
    if (!fraction)
        return out;
    *out++ = '.';
    for (; decimals > 8; decimals--)
        *out++ = '0';
    const uint64_t digits = spread_digits(fraction) >> 8 * (8 - decimals);
    store_digits(out, digits);
    return out + 8 - (unsigned)__builtin_clzll(digits) / 8;
}
