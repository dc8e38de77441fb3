/* Totals that the format research published for retail games. Other regions and versions may
 * differ. */
#ifndef TOOL_VERIFY_RETAIL_H
#define TOOL_VERIFY_RETAIL_H

#include <jansson.h>

/* Adds the published figures to each recognised archive, and to the report as a whole. */
void retail_compare(json_t *report);

#endif
