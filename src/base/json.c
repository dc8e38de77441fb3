#include "base/json.h"

#include <math.h>

void json_put(struct buffer *out, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        buffer_fail(out, CAUSE_MEMORY);
}

void json_put_number(struct buffer *out, json_t *object, const char *key, uint64_t number)
{
    json_put(out, object, key, json_integer((json_int_t)number));
}

json_int_t json_push(struct buffer *out, json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        buffer_fail(out, CAUSE_MEMORY);
    return (json_int_t)json_array_size(array) - 1;
}

json_t *json_share(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static int append_text(const char *text, size_t length, void *out)
{
    buffer_append(out, text, length);
    return 0;
}

void json_append(struct buffer *out, json_t *root, bool indented)
{
    /* Nine digits give back any float exactly. */
    const size_t flags = JSON_REAL_PRECISION(9) | (indented ? JSON_INDENT(2) : JSON_COMPACT);
    if (!root || json_dump_callback(root, append_text, out, flags) != 0)
        buffer_fail(out, CAUSE_MEMORY);
    if (indented)
        buffer_append(out, "\n", 1);
    json_decref(root);
}
