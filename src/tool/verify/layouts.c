#include "tool/verify/layouts.h"

#include "cli/cli.h"
#include "tool/verify/members.h"

#include <string.h>

/* What must be the same for two findings to be one answer, besides the offset. A finding's
 * "offsets" are renamed, since an answer uses that key for the alternatives to its one offset. */
static const struct {
    const char *in_finding, *in_answer;
} details[] = {{"in", "in"}, {"step", "step"}, {"offsets", "corners"}, {"value", "value"}};

enum { DETAIL_COUNT = sizeof details / sizeof *details };

static bool has_offset(const json_t *finding, json_int_t offset)
{
    const json_t *equal_at = json_object_get(finding, "equal_at");
    bool found = number_at(finding, "offset") == offset;
    for (size_t i = 0; i < json_array_size(equal_at); i++)
        found |= json_integer_value(json_array_get(equal_at, i)) == offset;
    return found;
}

static bool has_same_details(const json_t *answer, const json_t *finding)
{
    for (size_t i = 0; i < DETAIL_COUNT; i++) {
        const json_t *ours = json_object_get(answer, details[i].in_answer);
        const json_t *theirs = json_object_get(finding, details[i].in_finding);
        if ((ours || theirs) && !json_equal(ours, theirs))
            return false;
    }
    return strcmp(text_at(answer, "choice"), text_at(finding, "choice")) == 0;
}

/* If the finding agrees with the answer, narrows the answer to the offsets that both allow. */
static bool merge_into(json_t *answer, const json_t *finding)
{
    json_t *offsets = json_object_get(answer, "offsets");
    if (!has_same_details(answer, finding) ||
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
    json_t *answer = cli_need(
        json_pack("{so sI ss si sf}", "offsets", offsets, "width", number_at(finding, "width"),
                  "choice", text_at(finding, "choice"), "models", 0, "least_margin", 1.0));
    for (size_t i = 0; i < DETAIL_COUNT; i++) {
        json_t *detail = json_object_get(finding, details[i].in_finding);
        if (detail)
            json_object_set(answer, details[i].in_answer, detail);
    }
    return answer;
}

static void keep_least(json_t *object, const char *key, json_t *value)
{
    const json_t *least = json_object_get(object, key);
    if (json_is_number(value) &&
        (json_is_null(least) || json_number_value(value) < json_number_value(least)))
        json_object_set(object, key, value);
}

/* "agree" and "least_explained" stay null until a model has a result. */
static json_t *new_format(void)
{
    return json_pack("{si si si si si sn sn s{}}", "models", 0, "whole", 0, "partial", 0, "failed",
                     0, "unresolved", 0, "agree", "least_explained", "fields");
}

bool layouts_field_must_agree(const char *name)
{
    return strncmp(name, "bank.", strlen("bank.")) != 0;
}

static void add_finding(json_t *format, const char *name, const json_t *finding)
{
    json_t *answers = member_or_new(json_object_get(format, "fields"), name, json_array);
    size_t i = 0;
    while (i < json_array_size(answers) && !merge_into(json_array_get(answers, i), finding))
        i++;
    if (i == json_array_size(answers))
        json_array_append_new(answers, new_answer(finding));
    add_to_count(json_array_get(answers, i), "models", 1);
    keep_least(json_array_get(answers, i), "least_margin", json_object_get(finding, "margin"));
    if (i && layouts_field_must_agree(name))
        json_object_set_new(format, "agree", json_false());
}

static bool has_cause(const json_t *problems, const char *cause)
{
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (strcmp(text_at(json_array_get(problems, i), "cause"), cause) == 0)
            return true;
    return false;
}

void layouts_add(json_t *layouts, json_t *model)
{
    /* A version that no reference describes has no layout to summarise. */
    if (strcmp(text_at(model, "format"), "unknown") == 0)
        return;
    json_t *format = member_or_new(layouts, text_at(model, "format"), new_format);
    const json_t *problems = json_object_get(model, "problems");
    const bool has_result = json_is_string(json_object_get(model, "file"));
    add_to_count(format, "models", 1);
    add_to_count(format,
                 !has_result                 ? "failed"
                 : json_array_size(problems) ? "partial"
                                             : "whole",
                 1);
    add_to_count(format, "unresolved", has_cause(problems, "unresolved"));
    if (!has_result)
        return;
    if (json_is_null(json_object_get(format, "agree")))
        json_object_set_new(format, "agree", json_true());
    keep_least(format, "least_explained", json_object_get(model, "explained"));
    const char *name = NULL;
    json_t *finding = NULL;
    json_object_foreach(json_object_get(model, "layout"), name, finding)
    {
        add_finding(format, name, finding);
    }
}
