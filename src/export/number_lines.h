/* Lines of decimal numbers, as in an OBJ. */
#ifndef EXPORT_NUMBER_LINES_H
#define EXPORT_NUMBER_LINES_H

#include "export/number.h"

enum { MOST_LINE_VALUES = 192, LONGEST_KEYWORD = 2 };

/* `count` values, `across` to a line. Each must be finite and under 1e18. */
struct number_lines {
    const char *keyword; /* that starts each line */
    const double *values;
    size_t count, across;
};

/*
 * A number has seven significant digits, or every digit before the point, and no exponent. Each
 * needs NUMBER_ROOM bytes. Returns the end of the text. Uses AVX2 where the processor has it, with
 * the same result as number_lines_write_plainly().
 */
char *number_lines_write(char *out, struct number_lines lines);
char *number_lines_write_plainly(char *out, struct number_lines lines);

#endif
