#include "tree/folders/gallery.h"

#include "tree/folders/formats.h"
#include "tree/stored.h"

/* The page before and after its list. gallery/embed.cmake defines them. */
extern const unsigned char gallery_head[], gallery_tail[];

struct gallery {
    struct file file;
    gallery_lister *list;
    void *context;
    struct cache_slot slot;
};

static void append_text(struct buffer *out, const unsigned char *text)
{
    buffer_append(out, text, strlen((const char *)text));
}

/* Only a '<' can end a script element, or change how the rest of it is parsed. */
static void append_inert(struct buffer *out, const struct buffer *json)
{
    if (json->failure)
        buffer_fail(out, json->failure);
    for (struct span rest = buffer_span(json); rest.size;) {
        const uint8_t *bracket = memchr(rest.data, '<', rest.size);
        const size_t length = bracket ? (size_t)(bracket - rest.data) : rest.size;
        buffer_append(out, rest.data, length);
        if (bracket)
            buffer_print(out, "\\u003c");
        rest = span_from(rest, length + (bracket != NULL));
    }
}

static struct cache_value *make_page(void *context, struct error *error)
{
    const struct gallery *gallery = context;
    struct buffer json = {0};
    json_t *entries = json_array();
    json_t *notes = json_array();
    const bool is_listed = gallery->list(gallery->context, &json, entries, notes, error);
    json_t *root = json_object();
    json_put(&json, root, "entries", entries);
    json_put(&json, root, "notes", notes);
    json_append(&json, root, false);
    struct buffer page = {0};
    if (is_listed) {
        append_text(&page, gallery_head);
        append_inert(&page, &json);
        append_text(&page, gallery_tail);
    }
    buffer_free(&json);
    return is_listed ? blob_of(&page, error) : NULL;
}

static bool open_page(struct file *file, struct content *content, struct error *error)
{
    struct gallery *gallery = (struct gallery *)file;
    return blob_open(&file->node.tree->cache, &gallery->slot, make_page, gallery, content, error);
}

struct eden_node *gallery_new(struct folder *parent, gallery_lister *list, void *context)
{
    struct gallery *gallery =
        file_new(parent, sizeof *gallery, EDEN_GALLERY, SIZE_UNKNOWN, open_page);
    gallery->list = list;
    gallery->context = context;
    return &gallery->file.node;
}

json_t *gallery_part(struct buffer *out, json_t *path, const struct probe *probe)
{
    json_t *part = json_object();
    json_put(out, part, "path", path);
    json_put(out, part, "kind", json_string(kind_name(probe->kind)));
    if (probe->sound_count)
        json_put_number(out, part, "sounds", probe->sound_count);
    return part;
}
