#include "tool/verify/members.h"

#include "cli/cli.h"

json_t *member_or_new(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return cli_need(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

void add_to_count(json_t *counts, const char *key, json_int_t amount)
{
    json_object_set_new(counts, key, cli_need(json_integer(number_at(counts, key) + amount)));
}
