/* The report of verify is built as JSON, and the text is printed from that. See edentool(1). */
#ifndef TOOL_VERIFY_H
#define TOOL_VERIFY_H

#include "tool/tool.h"

#include <jansson.h>

/* The member of this key, which is first made with `make` if it is missing. */
json_t *member_or_new(json_t *object, const char *key, json_t *(*make)(void));
void add_to_count(json_t *counts, const char *key, json_int_t amount);
/* Empty text, or 0, for what is missing. */
const char *text_at(const json_t *object, const char *key);
json_int_t number_at(const json_t *object, const char *key);

/* Which candidates give the PAK's main checksum. NULL if the file cannot be read. */
json_t *checksum_try_candidates(struct eden_node *archive_file, const json_t *archive_info,
                                struct eden_error *error);

/* Adds one model's findings to those of its format. */
void layouts_add(json_t *layouts, json_t *model);

/* Gives each recognised archive, and the report, the published figures beside its own. */
void retail_compare(json_t *report);

void report_print(json_t *report);

#endif
