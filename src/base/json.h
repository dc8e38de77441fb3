/* jansson, with a failure that sticks in the output buffer. Values are always consumed. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/buffer.h"

#include <jansson.h>

void json_put(struct buffer *out, json_t *object, const char *key, json_t *value);
void json_put_number(struct buffer *out, json_t *object, const char *key, uint64_t number);
/* Returns the value's index. */
json_int_t json_push(struct buffer *out, json_t *array, json_t *value);

/* Rounded to three places. */
json_t *json_share(double value);

/* Appends the text of `root`. */
void json_append(struct buffer *out, json_t *root, bool indented);

#endif
