/* Numbers as text, the same in every locale and several times faster than printf. */
#ifndef EXPORT_NUMBER_H
#define EXPORT_NUMBER_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

enum { NUMBER_ROOM = 32, DIGITS_LIMIT = 100000000 };

#define ZERO_CHARACTERS 0x3030303030303030U

/* All writers need NUMBER_ROOM bytes, return the end of the number, and add no NUL. */
char *number_write_whole(char *out, uint64_t value);

/* Seven significant digits, or every digit before the point, with no exponent. Finite and under
 * 1e18. */
char *number_write(char *out, double value);

/* Nine significant digits of a finite number, with a point or an exponent. */
char *number_write_exact(char *out, double value);

/* For a number under DIGITS_LIMIT that is written many times: its digits, one a byte, the last
 * lowest. Results compare as the numbers do. */
static inline uint64_t number_digits(uint64_t value)
{
    /* All are divided at once, with no branch. */
    const uint64_t fours = value / 10000 << 32 | value % 10000;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007FU;
    const uint64_t twos = hundreds << 16 | (fours - 100 * hundreds);
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    return tens << 8 | (twos - 10 * tens);
}

static inline char *number_write_digits(char *out, uint64_t digits)
{
    const unsigned leading_zeros = (unsigned)__builtin_clzll(digits | 1) / 8;
    const uint64_t text = htobe64(digits << 8 * leading_zeros | ZERO_CHARACTERS);
    memcpy(out, &text, sizeof text);
    return out + 8 - leading_zeros;
}

#endif
