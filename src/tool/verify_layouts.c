/* One game has one layout, so all models of a format should give the solver the same answers. */
#include "tool/verify.h"

#include <string.h>

static bool has_offset(const json_t *finding, json_int_t offset)
{
    const json_t *twins = json_object_get(finding, "equal_at");
    bool found = number_at(finding, "offset") == offset;
    for (size_t i = 0; i < json_array_size(twins); i++)
        found |= json_integer_value(json_array_get(twins, i)) == offset;
    return found;
}

/* An answer keeps every offset that suits all its models. Narrows it to those that suit this one
 * too. */
static bool merge_into(json_t *answer, const json_t *finding)
{
    json_t *offsets = json_object_get(answer, "offsets");
    if (strcmp(text_at(answer, "choice"), text_at(finding, "choice")) != 0 ||
        !json_array_size(offsets) != !json_object_get(finding, "offset"))
        return false;
    json_t *common = cli_need(json_array());
    for (size_t i = 0; i < json_array_size(offsets); i++)
        if (has_offset(finding, json_integer_value(json_array_get(offsets, i))))
            json_array_append(common, json_array_get(offsets, i));
    const bool agrees = json_array_size(common) || !json_array_size(offsets);
    if (agrees)
        json_object_set(answer, "offsets", common);
    json_decref(common);
    return agrees;
}

static json_t *new_answer(const json_t *finding)
{
    json_t *offsets = cli_need(json_array());
    if (json_object_get(finding, "offset"))
        json_array_append(offsets, json_object_get(finding, "offset"));
    json_array_extend(offsets, json_object_get(finding, "equal_at"));
    return cli_need(json_pack("{so sI ss si sf}", "offsets", offsets, "width",
                              number_at(finding, "width"), "choice", text_at(finding, "choice"),
                              "models", 0, "least_margin", 1.0));
}

static void keep_least(json_t *least, const json_t *value)
{
    if (json_number_value(value) < json_real_value(least))
        json_real_set(least, json_number_value(value));
}

static json_t *new_format(void)
{
    return json_pack("{si sb sf s{}}", "models", 0, "agree", true, "least_explained", 1.0,
                     "fields");
}

void layouts_add(json_t *layouts, json_t *model)
{
    json_t *findings = json_object_get(model, "layout");
    if (!json_object_size(findings))
        return;
    json_t *format = member_or_new(layouts, text_at(model, "format"), new_format);
    const char *name = NULL;
    json_t *finding = NULL;
    add_to_count(format, "models", 1);
    if (json_is_string(json_object_get(model, "file")))
        keep_least(json_object_get(format, "least_explained"), json_object_get(model, "explained"));
    json_object_foreach(findings, name, finding)
    {
        json_t *answers = member_or_new(json_object_get(format, "fields"), name, json_array);
        size_t i = 0;
        while (i < json_array_size(answers) && !merge_into(json_array_get(answers, i), finding))
            i++;
        if (i == json_array_size(answers))
            json_array_append_new(answers, new_answer(finding));
        add_to_count(json_array_get(answers, i), "models", 1);
        keep_least(json_object_get(json_array_get(answers, i), "least_margin"),
                   json_object_get(finding, "margin"));
        if (i)
            json_object_set_new(format, "agree", json_false());
    }
}
