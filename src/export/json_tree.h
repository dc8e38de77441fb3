/*
 * A JSON document that is built in an arena and printed by cJSON. A GLB has thousands of values,
 * over which jansson would take longer than all the rest of the export.
 *
 * Each call adds a value to `parent`, under `key`, which is NULL in an array. Keys and strings are
 * not copied, and must be UTF-8.
 */
#ifndef EXPORT_JSON_TREE_H
#define EXPORT_JSON_TREE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <cjson/cJSON.h>

/* All zero but for the arena to begin with. */
struct json_tree {
    struct arena *arena;
    cJSON *spare_nodes;
    char *spare_text;
    size_t spare_node_count, spare_text_bytes;
    size_t node_count, text_bytes;
};

/* With no parent, these two make a value for tree_add_shared() or tree_append(). */
cJSON *tree_add_object(struct json_tree *tree, cJSON *parent, const char *key);
cJSON *tree_add_array(struct json_tree *tree, cJSON *parent, const char *key);
/* `value` is a finished object or array, and may be added many times. */
void tree_add_shared(struct json_tree *tree, cJSON *parent, const char *key, const cJSON *value);

void tree_add_string(struct json_tree *tree, cJSON *parent, const char *key, const char *text);
void tree_add_true(struct json_tree *tree, cJSON *parent, const char *key);
void tree_add_whole(struct json_tree *tree, cJSON *parent, const char *key, uint64_t value);
/* With nine digits, which give back any float exactly. */
void tree_add_real(struct json_tree *tree, cJSON *parent, const char *key, double value);
/* An array of up to four such. */
void tree_add_reals(struct json_tree *tree, cJSON *parent, const char *key, const double *values,
                    size_t count);

/* Room that nearly always holds the text. */
size_t tree_usual_size(const struct json_tree *tree);

/* Appends the text of `root`, without spaces. */
void tree_append(struct buffer *out, const struct json_tree *tree, cJSON *root);

#endif
