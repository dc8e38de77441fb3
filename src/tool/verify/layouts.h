/* One game has one layout, so all models of a format should give the solver the same answers. */
#ifndef TOOL_VERIFY_LAYOUTS_H
#define TOOL_VERIFY_LAYOUTS_H

#include <jansson.h>
#include <stdbool.h>

/* Adds one model of an info.json to the summary of its format. */
void layouts_add(json_t *layouts, json_t *model);

/* False for a field that belongs to a texture bank, and so may differ from model to model. */
bool layouts_field_must_agree(const char *name);

#endif
