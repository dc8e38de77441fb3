/* The report of verify as text. */
#ifndef TOOL_VERIFY_PRINT_H
#define TOOL_VERIFY_PRINT_H

#include <jansson.h>

void print_report(json_t *report);

#endif
