#include "tool/layout.h"

#include "tool/reading.h"

#include <stdio.h>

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

static json_t *candidate_of(const char *name, json_t *answer)
{
    return json_pack("{s{sO} ss}", "fields", name, answer, "lost",
                     "another archive answers otherwise");
}

/* One game has one layout, so its archives fill each other's gaps. A dispute pins nothing. */
static void merge_format(json_t *into, json_t *from)
{
    json_t *fields = json_object_get(into, "fields");
    json_t *open = json_object_get(into, "open");
    const char *name = NULL;
    json_t *answer = NULL;
    json_integer_set(json_object_get(into, "scenes"),
                     json_integer_value(json_object_get(into, "scenes")) +
                         json_integer_value(json_object_get(from, "scenes")));
    json_object_foreach(json_object_get(from, "fields"), name, answer)
    {
        json_t *earlier = json_object_get(fields, name);
        const json_t *gap = json_object_get(open, name);
        if (earlier && !same_place(earlier, answer)) {
            json_object_set_new(
                open, name,
                cli_need(json_pack("{ss sb s[oo]}", "reason", "the archives disagree", "disputed",
                                   true, "candidates", candidate_of(name, earlier),
                                   candidate_of(name, answer))));
            json_object_del(fields, name);
        } else if (gap && !json_object_get(gap, "disputed")) {
            json_object_set(fields, name, answer);
            json_object_del(open, name);
        }
    }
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
        if (json_object_get(layouts, name))
            merge_format(json_object_get(layouts, name), format);
        else
            json_object_set(layouts, name, format);
    }
    json_decref(file);
}

static bool gather(struct gathering *gathering, struct eden_node *folder, struct eden_error *error)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    if (eden_type(folder) != EDEN_FOLDER || !eden_may_hold(folder, ".obj"))
        return true;
    if (!eden_list(folder, &entries, &count, error))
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
    else if (json_dumpf(gathering.file, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0)
        printf("\n");
    json_decref(gathering.file);
    return status;
}
