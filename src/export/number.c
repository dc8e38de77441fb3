#include "export/number.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 12 };

static const uint64_t powers[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000U,
};

/* Exactly `count` digits, two at a time. */
static char *write_digits(char *out, uint64_t value, unsigned count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    unsigned left = count;
    for (; left >= 2; left -= 2, value /= 100)
        memcpy(out + left - 2, pairs + value % 100 * 2, 2);
    if (left)
        *out = (char)('0' + value % 10);
    return out + count;
}

char *number_write_whole(char *out, uint64_t value)
{
    /* 1233 / 4096 is the base-10 logarithm of 2. */
    const unsigned estimate = (unsigned)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return write_digits(out, value, estimate + ((value | 1) >= powers[estimate]));
}

char *number_write(char *out, double value)
{
    const double size = fabs(value);
    uint64_t whole = (uint64_t)(int64_t)size;
    unsigned decimals = 0;
    uint64_t fraction = 0;
    if ((double)whole != size) {
        while (decimals < MOST_DECIMALS && size * (double)powers[decimals] < 1e6)
            decimals++;
        fraction = (uint64_t)llrint((size - (double)whole) * (double)powers[decimals]);
        if (fraction == powers[decimals]) {
            whole++;
            fraction = 0;
        }
    }
    if (value < 0 && (whole || fraction))
        *out++ = '-';
    out = number_write_whole(out, whole);
    if (!fraction)
        return out;
    *out++ = '.';
    out = write_digits(out, fraction, decimals);
    while (out[-1] == '0')
        out--;
    return out;
}
