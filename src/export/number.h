/* Numbers as text, the same in every locale and several times faster than printf. */
#ifndef EXPORT_NUMBER_H
#define EXPORT_NUMBER_H

#include <stdint.h>
#include <string.h>

enum { NUMBER_ROOM = 32 };

/* All writers need NUMBER_ROOM bytes, return the end of the number, and add no NUL. */
char *number_write_whole(char *out, uint64_t value);

/* Nine significant digits of a finite number, with a point or an exponent. */
char *number_write_exact(char *out, double value);

enum { NUMERAL_LIMIT = 10000000 };

/* The text of a whole number that is written many times. */
struct numeral {
    char digits[7];
    uint8_t length;
};

/* The numerals from 0 to `count`, which is under NUMERAL_LIMIT. The caller frees them. NULL if
 * memory has run out. */
struct numeral *numerals_new(size_t count);

/* Needs room for the whole struct. */
static inline char *numeral_write(char *out, const struct numeral *numeral)
{
    const size_t length = numeral->length;
    return (char *)memcpy(out, numeral, sizeof *numeral) + length;
}

#endif
