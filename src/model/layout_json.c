#include "model/layout_json.h"

#include <stdio.h>

enum { LARGEST_RECORD = 1024, KEY_PATH_BYTES = 200, WORD_LIST_BYTES = 160 };

json_t *place_to_json(struct buffer *out, const struct place *place)
{
    const struct form form = place->form;
    json_t *object = json_object();
    if (form.record) {
        json_put(out, object, "in", json_string(record_names[form.record]));
        json_put_number(out, object, "offset", place->offset);
        json_put_number(out, object, "width", place->width);
    }
    if (place->step)
        json_put_number(out, object, "step", place->step);
    if (shape_is_uvs(form.shape)) {
        json_t *offsets = json_array();
        for (uint32_t i = 0; i < shapes[form.shape].items; i++)
            json_push(out, offsets, json_integer(place->corners[i]));
        json_put(out, object, "offsets", offsets);
    }
    if (form.shape == SHAPE_VALUE)
        json_put_number(out, object, "value", place->value);
    if (form.choice)
        json_put(out, object, "choice", json_string(choice_names[form.choice]));
    return object;
}

json_t *layout_to_json(struct buffer *out, const struct layout *layout)
{
    static const char *const bases[] = {
        [SOLVED] = "solved", [ASSUMED] = "assumed", [PINNED] = "pinned"};
    json_t *object = json_object();
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++) {
        const struct answer *answer = &layout->of[field];
        if (answer->standing < SOLVED)
            continue;
        json_t *entry = place_to_json(out, &answer->place);
        if (answer->equal_count && answer->place.width) {
            json_t *equals = json_array();
            for (size_t i = 0; i < answer->equal_count; i++)
                json_push(out, equals, json_integer(answer->equals[i].offset));
            json_put(out, entry, "equal_at", equals);
        }
        json_put(out, entry, "basis", json_string(bases[answer->standing]));
        json_put(out, entry, "margin", json_share(answer->margin));
        json_put(out, object, fields[field].name, entry);
    }
    return object;
}

/* One answer that is being read. */
struct entry {
    const json_t *object;
    const char *path;
    struct error *error;
};

static bool refuse(const struct entry *entry, const char *key, const char *problem)
{
    return fail(entry->error, CAUSE_MALFORMED, "%s/%s: %s", entry->path, key, problem);
}

/* Leaves `value` as it is where the key is missing and not required. */
static bool read_number(const struct entry *entry, const char *key, bool is_required,
                        json_int_t lowest, json_int_t highest, json_int_t *value)
{
    const json_t *number = json_object_get(entry->object, key);
    if (!number)
        return !is_required || refuse(entry, key, "this key is missing");
    *value = json_integer_value(number);
    return (json_is_integer(number) && *value >= lowest && *value <= highest) ||
           fail(entry->error, CAUSE_MALFORMED, "%s/%s: it takes a whole number from %lld to %lld",
                entry->path, key, lowest, highest);
}

static bool text_is(const json_t *value, const char *text)
{
    return json_is_string(value) && text && strcmp(json_string_value(value), text) == 0;
}

/* Lists what the field allows for "in" or for "choice". */
static bool refuse_word(const struct entry *entry, const struct model_format *format,
                        const struct field_info *info, const char *key)
{
    char list[WORD_LIST_BYTES] = "";
    for (const struct form *form = info->forms; form->shape != SHAPE_END; form++) {
        const char *word =
            strcmp(key, "in") == 0 ? record_names[form->record] : choice_names[form->choice];
        const size_t length = strlen(list);
        if (word && format_allows(format, *form) && !strstr(list, word))
            snprintf(list + length, sizeof list - length, "%s\"%s\"", length ? " or " : "", word);
    }
    if (!*list)
        return refuse(entry, key, "this field has no such key");
    return fail(entry->error, CAUSE_MALFORMED, "%s/%s: %sit takes %s", entry->path, key,
                json_object_get(entry->object, key) ? "" : "this key is missing; ", list);
}

/* A missing "in" or "choice" is filled in where only one is possible. */
static bool read_form(const struct entry *entry, const struct model_format *format,
                      const struct field_info *info, struct form *found)
{
    const json_t *in = json_object_get(entry->object, "in");
    const json_t *choice = json_object_get(entry->object, "choice");
    const struct form *first = NULL;
    const struct form *chosen = NULL;
    for (const struct form *form = info->forms; form->shape != SHAPE_END; form++) {
        if (!format_allows(format, *form) ||
            (choice ? !text_is(choice, choice_names[form->choice]) : form->shape == SHAPE_NOWHERE))
            continue;
        chosen = form;
        /* With no choice given, a form that needs none goes before those that do. */
        if ((form->record && in && !text_is(in, record_names[form->record])) ||
            (first && !first->choice && form->choice))
            continue;
        if (first)
            return refuse_word(entry, format, info,
                               first->choice == form->choice ? "in" : "choice");
        first = form;
    }
    if (!first)
        return refuse_word(entry, format, info, chosen ? "in" : "choice");
    *found = *first;
    return true;
}

/* A key that would be ignored is refused, since whoever wrote it expects it to count. */
static bool check_keys(const struct entry *entry, struct form form)
{
    const struct {
        const char *name;
        bool applies;
    } keys[] = {
        {"in", form.record},
        {"offset", form.record},
        {"width", form.record},
        {"step", shapes[form.shape].steps[0]},
        {"offsets", shape_is_uvs(form.shape)},
        {"value", form.shape == SHAPE_VALUE},
        {"choice", true},
        {"equal_at", true},
        {"basis", true},
        {"margin", true},
    };
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach((json_t *)entry->object, key, member)
    {
        size_t i = 0;
        while (i < COUNT_OF(keys) && strcmp(keys[i].name, key) != 0)
            i++;
        if (i == COUNT_OF(keys))
            return refuse(entry, key, "unknown key");
        if (!keys[i].applies)
            return refuse(entry, key,
                          form.shape == SHAPE_NOWHERE
                              ? "it does not go with this \"choice\"; remove one of them"
                              : "this field has no such key");
    }
    return true;
}

static bool read_corners(const struct entry *entry, struct place *place)
{
    const json_t *offsets = json_object_get(entry->object, "offsets");
    const size_t count = shapes[place->form.shape].items;
    for (size_t i = 0; i < count; i++) {
        const json_t *offset = json_array_get(offsets, i);
        const json_int_t value = json_integer_value(offset);
        if (json_array_size(offsets) != count || !json_is_integer(offset) || value < 0 ||
            value > UINT8_MAX)
            return refuse(entry, "offsets", "it takes a list with an offset for each corner");
        place->corners[i] = (uint8_t)value;
    }
    if (json_object_get(entry->object, "offset") && place->offset != place->corners[0])
        return refuse(entry, "offset", "it differs from the first of \"offsets\"");
    place->offset = place->corners[0];
    return true;
}

static bool read_place(const struct entry *entry, const struct model_format *format,
                       struct place *place)
{
    const struct shape_info *shape = &shapes[place->form.shape];
    const bool is_uvs = shape_is_uvs(place->form.shape);
    const uint32_t stated_size = record_size(&format->blank, place->form.record);
    json_int_t offset = 0;
    json_int_t width = shape->widths[0];
    json_int_t step = shape->steps[0];
    if (!read_number(entry, "offset", !is_uvs, 0, LARGEST_RECORD, &offset) ||
        !read_number(entry, "width", shape->widths[1] && shape->steps[0], 1, 4, &width) ||
        !read_number(entry, "step", shape->steps[1] != 0, 1, UINT8_MAX, &step))
        return false;
    if (!memchr(shape->widths, (int)width, sizeof shape->widths) &&
        !(width == 4 && place->form.shape == SHAPE_NUMBER))
        return fail(entry->error, CAUSE_MALFORMED, "%s/width: this field is never %lld bytes wide",
                    entry->path, width);
    if (shape->steps[0] && step < width * shape->run)
        return refuse(entry, "step", "the numbers would overlap");
    place->offset = (uint16_t)offset;
    place->width = (uint8_t)width;
    place->step = (uint8_t)step;
    if (is_uvs && !read_corners(entry, place))
        return false;
    return !stated_size || place_end(place) <= stated_size ||
           fail(entry->error, CAUSE_MALFORMED, "%s/%s: the field ends past the %u bytes of the %s",
                entry->path, is_uvs ? "offsets" : "offset", stated_size,
                record_names[place->form.record]);
}

static bool read_answer(const struct entry *entry, const struct model_format *format,
                        enum field field, struct place *place)
{
    const struct field_info *info = &fields[field];
    json_int_t value = 0;
    if (!json_is_object(entry->object))
        return fail(entry->error, CAUSE_MALFORMED, "%s: it takes an object", entry->path);
    if (!read_form(entry, format, info, &place->form) || !check_keys(entry, place->form))
        return false;
    if (place->form.record)
        return read_place(entry, format, place);
    if (place->form.shape != SHAPE_VALUE)
        return true;
    /* A record may be larger than any size that the search tries. */
    const bool is_size = field < SIZE_OF + RECORD_KINDS;
    if (!read_number(entry, "value", true, info->lowest, is_size ? LARGEST_RECORD : info->highest,
                     &value))
        return false;
    place->value = (uint16_t)value;
    return is_size || value % info->interval == 0 ||
           fail(entry->error, CAUSE_MALFORMED, "%s/value: it takes a multiple of %d", entry->path,
                info->interval);
}

bool pins_from_json(json_t *object, const struct model_format *format, const char *path,
                    struct layout *pins, struct error *error)
{
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach(object, key, member)
    {
        char own_path[KEY_PATH_BYTES];
        enum field field = NO_FIELD;
        snprintf(own_path, sizeof own_path, "%s/%s", path, key);
        while (field < FIELD_COUNT &&
               !(format_leaves_open(format, field) && strcmp(fields[field].name, key) == 0))
            field++;
        if (field == FIELD_COUNT)
            return fail(error, CAUSE_MALFORMED, "%s: %s has no field of this name that can be set",
                        own_path, format->name);
        pins->of[field] = (struct answer){.standing = PINNED, .margin = 1};
        if (!read_answer(&(struct entry){member, own_path, error}, format, field,
                         &pins->of[field].place))
            return false;
    }
    return true;
}
