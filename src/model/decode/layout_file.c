#include "model/decode/layout_file.h"

#include "model/layout_json.h"
#include "model/solve/columns.h"

#include <stdio.h>

enum { FILE_VERSION = 1 };

/* JSON is built only between the arena's runs, which a shortage of memory would leave at once. */
struct writing {
    const struct model_archive *archive;
    size_t format;
    bool with_columns;
    const struct sampling *sampling;
    struct record_columns columns[RECORD_KINDS];
};

static bool solve_job(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct writing *writing = context;
    writing->sampling = archive_solve(arena, writing->archive, writing->format, WHOLE_ARCHIVE);
    if (writing->with_columns)
        columns_measure(arena, model_formats[writing->format], &writing->sampling->solution.layout,
                        writing->sampling->samples, writing->sampling->solution.scenes,
                        writing->columns);
    return true;
}

static json_t *describe_candidates(struct buffer *out, const struct ranking *ranking)
{
    json_t *list = json_array();
    for (size_t i = 0; ranking && i < ranking->count; i++) {
        json_t *places = json_object();
        for (size_t k = 0; k < ranking->items[i].place_count; k++)
            json_put(out, places, fields[ranking->fields[k]].name,
                     place_to_json(out, &ranking->items[i].places[k]));
        json_push(out, list,
                  json_pack("{so so ss}", "fields", places, "score",
                            json_share(ranking->items[i].score), "lost",
                            ranking->items[i].why_lost));
    }
    return list;
}

static json_t *describe_open_fields(struct buffer *out, const struct solution *solution)
{
    static const char *const reasons[] = {
        [NOT_ASKED] = "no scene uses it, or another open field must be found first",
        [NOTHING_FITS] = "no candidate fits",
        [TIED] = "several candidates fit equally well",
        [OUT_OF_STEPS] = "the search reached its limit",
        [PIN_REFUSED] = "the layout file's answer does not fit",
    };
    json_t *object = json_object();
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++) {
        const struct answer *answer = &solution->layout.of[field];
        const struct ranking *ranking = solution->rankings[field];
        if (answer->standing == OPEN)
            json_put(out, object, fields[field].name,
                     json_pack("{ss ss so}", "meaning", fields[field].meaning, "reason",
                               ranking && !answer->obstacle
                                   ? "it is sought together with another open field"
                                   : reasons[answer->obstacle],
                               "candidates", describe_candidates(out, ranking)));
    }
    return object;
}

static json_t *describe_columns(struct buffer *out, const struct writing *writing)
{
    json_t *object = json_object();
    for (enum record record = RECORD_NONE; record < RECORD_KINDS; record++) {
        const struct record_columns *columns = &writing->columns[record];
        json_t *offsets = columns->count ? json_array() : NULL;
        for (const struct column *c = columns->items;
             offsets && c < columns->items + columns->count; c++)
            json_push(out, offsets,
                      json_pack("{si si sI sI sI so}", "offset", (int)c->offset, "width",
                                (int)c->width, "lowest", (json_int_t)c->lowest, "highest",
                                (json_int_t)c->highest, "distinct", (json_int_t)c->distinct,
                                "pointers", json_share(share(c->pointing, columns->records))));
        if (columns->count)
            json_put(out, object, record_names[record],
                     json_pack("{si sI so}", "size",
                               (int)record_size(&writing->sampling->solution.layout, record),
                               "records", (json_int_t)columns->records, "offsets", offsets));
    }
    return object;
}

static json_t *describe_format(struct buffer *out, const struct writing *writing)
{
    const struct solution *solution = &writing->sampling->solution;
    json_t *object = json_pack("{sI so so}", "scenes", (json_int_t)solution->scenes, "fields",
                               layout_to_json(out, &solution->layout), "open",
                               describe_open_fields(out, solution));
    if (writing->with_columns)
        json_put(out, object, "columns", describe_columns(out, writing));
    return object;
}

bool layout_file_write(struct buffer *out, const struct model_archive *archive, bool with_columns,
                       struct error *error)
{
    json_t *layouts = json_object();
    bool done = true;
    for (size_t format = 0; done && format < MODEL_FORMATS; format++) {
        struct writing writing = {archive, format, .with_columns = with_columns};
        struct arena arena = {0};
        done = arena_run(&arena, solve_job, &writing, error);
        if (done && writing.sampling->solution.scenes)
            json_put(out, layouts, model_formats[format]->name, describe_format(out, &writing));
        arena_free(&arena);
    }
    json_append(out, json_pack("{si so}", "version", FILE_VERSION, "layouts", layouts), true);
    return done;
}

static bool read_format(const char *name, json_t *object, struct pins *pins, struct error *error)
{
    size_t format = 0;
    const char *key = NULL;
    json_t *member = NULL;
    while (format < MODEL_FORMATS && strcmp(model_formats[format]->name, name) != 0)
        format++;
    if (format == MODEL_FORMATS || !json_is_object(object))
        return fail(error, CAUSE_MALFORMED, "layouts/%s: %s", name,
                    format == MODEL_FORMATS ? "no model format has this name"
                                            : "it takes an object");
    char path[64];
    snprintf(path, sizeof path, "layouts/%s/fields", model_formats[format]->name);
    json_object_foreach(object, key, member)
    {
        /* The other keys inform the reader, and pin nothing. */
        if (strcmp(key, "scenes") == 0 || strcmp(key, "open") == 0 || strcmp(key, "columns") == 0)
            continue;
        if (strcmp(key, "fields") != 0 || !json_is_object(member))
            return fail(error, CAUSE_MALFORMED, "layouts/%s/%s: %s", name, key,
                        strcmp(key, "fields") != 0 ? "unknown key; answers go under \"fields\""
                                                   : "it takes an object");
        if (!pins_from_json(member, model_formats[format], path, &pins->of[format], error))
            return false;
    }
    return true;
}

static bool read_root(json_t *root, struct pins *pins, struct error *error)
{
    const json_t *version = json_object_get(root, "version");
    json_t *layouts = json_object_get(root, "layouts");
    const char *key = NULL;
    json_t *member = NULL;
    if (!json_is_object(root))
        return fail(error, CAUSE_MALFORMED, "it is not a JSON object with the key \"layouts\"");
    if (version && !json_is_integer(version))
        return fail(error, CAUSE_MALFORMED, "version: it takes a whole number");
    if (version && json_integer_value(version) != FILE_VERSION)
        return fail(error, CAUSE_MALFORMED, "version: this release reads version %d only",
                    FILE_VERSION);
    json_object_foreach(root, key, member)
    {
        if (member != version && member != layouts)
            return fail(error, CAUSE_MALFORMED, "%s: unknown key; formats go under \"layouts\"",
                        key);
    }
    if (layouts && !json_is_object(layouts))
        return fail(error, CAUSE_MALFORMED, "layouts: it takes an object");
    json_object_foreach(layouts, key, member)
    {
        if (!read_format(key, member, pins, error))
            return false;
    }
    return true;
}

bool layout_file_read(char *text, struct pins *pins, struct error *error)
{
    json_error_t fault;
    if (!*text)
        return fail(error, CAUSE_MALFORMED, "the file is empty");
    /* Every key and word is in lower case. Not tolower(), which follows the host's locale. */
    for (char *c = text; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return json_error_code(&fault) == json_error_out_of_memory
                   ? fail_memory(error)
                   : fail(error, CAUSE_MALFORMED, "line %d: not valid JSON: %s", fault.line,
                          fault.text);
    const bool done = read_root(root, pins, error);
    json_decref(root);
    return done;
}
