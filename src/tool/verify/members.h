/* Shorthands for the members of JSON objects. The program ends if memory runs out. */
#ifndef TOOL_VERIFY_MEMBERS_H
#define TOOL_VERIFY_MEMBERS_H

#include <jansson.h>

/* The member of this key, which is first made with `make` if it is missing. */
json_t *member_or_new(json_t *object, const char *key, json_t *(*make)(void));
void add_to_count(json_t *counts, const char *key, json_int_t amount);

/* A missing member reads as empty text, or as 0. */
const char *text_at(const json_t *object, const char *key);
json_int_t number_at(const json_t *object, const char *key);

#endif
