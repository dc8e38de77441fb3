#include "tool/layout.h"

#include "tool/reading.h"
#include "tool/verify/layouts.h"
#include "tool/verify/members.h"

#include <stdio.h>
#include <string.h>

struct gathering {
    json_t *file; /* NULL until an archive with models is found */
    bool with_columns;
};

/* The keys that say where a field is, without those that say how sure that is. */
static bool same_place(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"in",      "offset", "width", "step",
                                       "offsets", "value",  "choice"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const json_t *first = json_object_get(a, keys[i]);
        const json_t *second = json_object_get(b, keys[i]);
        if (first != second && !json_equal(first, second))
            return false;
    }
    return true;
}

static bool has_basis(const json_t *answer, const char *basis)
{
    return strcmp(text_at(answer, "basis"), basis) == 0;
}

static size_t count_candidates(const json_t *gap)
{
    return json_array_size(json_object_get(gap, "candidates"));
}

/* `part` is "fields" or "open". */
static json_t *entry_of(const json_t *format, const char *part, const char *name)
{
    return json_object_get(json_object_get(format, part), name);
}

static json_t *candidate_of(const char *name, json_t *answer)
{
    return json_pack("{s{sO} ss}", "fields", name, answer, "lost",
                     "another archive answers otherwise");
}

static json_t *dispute_of(const char *name, json_t *answer, json_t *other)
{
    return cli_need(json_pack("{ss sb s[oo*]}", "reason", "the archives disagree", "disputed", true,
                              "candidates", candidate_of(name, answer),
                              other ? candidate_of(name, other) : NULL));
}

/* Whether `a` answers a field that `b` has no use for, as with two kinds of descriptor. */
static bool has_field_of_its_own(const json_t *a, const json_t *b)
{
    const char *name = NULL;
    json_t *answer = NULL;
    json_object_foreach(json_object_get(a, "fields"), name, answer)
    {
        if (!entry_of(b, "fields", name) && !entry_of(b, "open", name))
            return true;
    }
    return false;
}

/* Gives `merged` the fields that `own` answers, or the reason why each stays open. */
static void merge_answers(json_t *merged, const json_t *own, const json_t *other)
{
    const bool differ_in_kind =
        has_field_of_its_own(own, other) && has_field_of_its_own(other, own);
    json_t *open = json_object_get(merged, "open");
    const char *name = NULL;
    json_t *answer = NULL;
    json_object_foreach(json_object_get(own, "fields"), name, answer)
    {
        json_t *rival = entry_of(other, "fields", name);
        json_t *gap = entry_of(other, "open", name);
        const bool differs = rival && !same_place(answer, rival);
        const bool is_assumed = has_basis(answer, "assumed");
        const bool is_refused = has_basis(answer, "pinned") && count_candidates(gap);
        if (entry_of(merged, "fields", name) || json_object_get(open, name) ||
            (differs && is_assumed && !has_basis(rival, "assumed")))
            continue;
        if (rival ? differs && is_assumed == has_basis(rival, "assumed") : !gap && differ_in_kind)
            json_object_set_new(open, name, dispute_of(name, answer, rival));
        else if (gap && (is_refused || json_object_get(gap, "disputed") ||
                         !layouts_field_must_agree(name)))
            json_object_set(open, name, gap);
        else
            json_object_set(json_object_get(merged, "fields"), name, answer);
    }
}

/* Adds the fields that both leave open, with the longer list of candidates. */
static void merge_gaps(json_t *merged, const json_t *own, const json_t *other)
{
    const char *name = NULL;
    json_t *gap = NULL;
    json_object_foreach(json_object_get(own, "open"), name, gap)
    {
        const json_t *rival = entry_of(other, "open", name);
        if (json_object_get(gap, "disputed") || (rival && !entry_of(merged, "open", name) &&
                                                 count_candidates(gap) >= count_candidates(rival)))
            json_object_set(json_object_get(merged, "open"), name, gap);
    }
}

/* One game has one layout, so its archives fill each other's gaps. A dispute pins nothing. */
static json_t *merge_format(const json_t *first, const json_t *second)
{
    const bool second_lacks_more = json_object_size(json_object_get(second, "open")) >
                                   json_object_size(json_object_get(first, "open"));
    json_t *merged = cli_need(
        json_pack("{sI s{} s{} sO*}", "scenes",
                  number_at(first, "scenes") + number_at(second, "scenes"), "fields", "open",
                  "columns", json_object_get(second_lacks_more ? second : first, "columns")));
    merge_answers(merged, first, second);
    merge_answers(merged, second, first);
    merge_gaps(merged, first, second);
    merge_gaps(merged, second, first);
    return merged;
}

static void merge(struct gathering *gathering, json_t *file)
{
    json_t *layouts = json_object_get(gathering->file, "layouts");
    const char *name = NULL;
    json_t *format = NULL;
    if (!gathering->file) {
        gathering->file = file;
        return;
    }
    json_object_foreach(json_object_get(file, "layouts"), name, format)
    {
        const json_t *earlier = json_object_get(layouts, name);
        json_object_set_new(layouts, name,
                            earlier ? merge_format(earlier, format) : json_incref(format));
    }
    json_decref(file);
}

static bool gather(struct gathering *gathering, struct eden_node *folder, struct eden_error *error)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    if (eden_type(folder) != EDEN_FOLDER || !eden_may_hold(folder, ".obj"))
        return true;
    if (!eden_list(folder, &entries, &count, error) || !eden_is_complete(folder, error))
        return false;
    struct eden_node *node = eden_layout_file(folder, gathering->with_columns);
    if (node) {
        json_t *file = load_json(node, error);
        if (file)
            merge(gathering, file);
        return file != NULL;
    }
    for (size_t i = 0; i < count; i++)
        if (!gather(gathering, entries[i].node, error))
            return false;
    return true;
}

static bool holds_objects(json_t *value)
{
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member)
    {
        if (json_is_object(member) || holds_objects(member))
            return true;
    }
    return json_is_object(json_array_get(value, 0));
}

/* One line for each field and each column, which suits editing and
 * posting. Keys need no escapes. */
static void print_json(json_t *value, int indent)
{
    if (!holds_objects(value)) {
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
        return;
    }
    const bool is_list = json_is_array(value);
    const char *key = NULL;
    json_t *member = NULL;
    size_t i = 0;
    printf(is_list ? "[" : "{");
    json_array_foreach(value, i, member)
    {
        printf("%s\n%*s", i ? "," : "", indent + 2, "");
        print_json(member, indent + 2);
    }
    json_object_foreach(value, key, member)
    {
        printf("%s\n%*s\"%s\": ", i++ ? "," : "", indent + 2, "", key);
        print_json(member, indent + 2);
    }
    printf("\n%*s%s", indent, "", is_list ? "]" : "}");
}

enum exit_status command_layout(const struct invocation *invocation)
{
    struct gathering gathering = {.with_columns = invocation->with_columns};
    struct eden_error error;
    enum exit_status status = EXIT_DONE;
    if (!gather(&gathering, eden_root(invocation->tree), &error))
        status = cli_fail_with(invocation->source, &error);
    else if (!json_object_size(json_object_get(gathering.file, "layouts")))
        status =
            cli_fail(EXIT_UNSUPPORTED, "%s: it holds no readable car or track of a known format",
                     invocation->source);
    if (status == EXIT_DONE) {
        print_json(gathering.file, 0);
        printf("\n");
    }
    json_decref(gathering.file);
    return status;
}
