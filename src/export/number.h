/* Numbers as text, the same in every locale and several times faster than printf. */
#ifndef EXPORT_NUMBER_H
#define EXPORT_NUMBER_H

#include <stdint.h>

enum { NUMBER_ROOM = 32 };

/* Both need NUMBER_ROOM bytes, return the end of the number, and add no NUL. */
char *number_write_whole(char *out, uint64_t value);

/* Seven significant digits, or every digit before the point, with no exponent. Finite and under
 * 1e18. */
char *number_write(char *out, double value);

#endif
