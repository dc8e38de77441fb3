#include "export/json_tree.h"

#include "export/number.h"

#include <math.h>

enum { NODES_A_BATCH = 256, TEXT_A_BATCH = 4096, USUAL_BYTES_A_NODE = 20, MOST_REALS = 4 };

static cJSON *add_node(struct json_tree *tree, cJSON *parent, const char *key, int type)
{
    if (!tree->spare_node_count) {
        tree->spare_nodes = ARENA_ROOM(tree->arena, cJSON, NODES_A_BATCH);
        tree->spare_node_count = NODES_A_BATCH;
    }
    cJSON *node = tree->spare_nodes++;
    tree->spare_node_count--;
    tree->node_count++;
    *node = (cJSON){.type = type, .string = (char *)key};
    /* This links the members of objects too, and unlike cJSON's call for them leaves keys alone. */
    if (parent)
        cJSON_AddItemToArray(parent, node);
    return node;
}

cJSON *tree_add_object(struct json_tree *tree, cJSON *parent, const char *key)
{
    return add_node(tree, parent, key, cJSON_Object);
}

cJSON *tree_add_array(struct json_tree *tree, cJSON *parent, const char *key)
{
    return add_node(tree, parent, key, cJSON_Array);
}

void tree_add_shared(struct json_tree *tree, cJSON *parent, const char *key, const cJSON *value)
{
    add_node(tree, parent, key, value->type | cJSON_IsReference)->child = value->child;
}

void tree_add_string(struct json_tree *tree, cJSON *parent, const char *key, const char *text)
{
    add_node(tree, parent, key, cJSON_String)->valuestring = (char *)text;
}

void tree_add_true(struct json_tree *tree, cJSON *parent, const char *key)
{
    add_node(tree, parent, key, cJSON_True);
}

/* Numbers go to cJSON as text, since it would print each with sprintf() and scan it back. */
static char *begin_numbers(struct json_tree *tree)
{
    if (tree->spare_text_bytes < (size_t)(MOST_REALS + 1) * NUMBER_ROOM) {
        tree->spare_text = ARENA_ROOM(tree->arena, char, TEXT_A_BATCH);
        tree->spare_text_bytes = TEXT_A_BATCH;
    }
    return tree->spare_text;
}

static void add_numbers(struct json_tree *tree, cJSON *parent, const char *key, char *end)
{
    const size_t size = (size_t)(end - tree->spare_text) + 1;
    *end = '\0';
    add_node(tree, parent, key, cJSON_Raw)->valuestring = tree->spare_text;
    tree->spare_text += size;
    tree->spare_text_bytes -= size;
    tree->text_bytes += size;
}

void tree_add_whole(struct json_tree *tree, cJSON *parent, const char *key, uint64_t value)
{
    add_numbers(tree, parent, key, number_write_whole(begin_numbers(tree), value));
}

static char *write_real(const struct json_tree *tree, char *out, double value)
{
    if (!isfinite(value))
        arena_over_limit(tree->arena, "bits in a number", 32);
    return number_write_exact(out, value);
}

void tree_add_real(struct json_tree *tree, cJSON *parent, const char *key, double value)
{
    add_numbers(tree, parent, key, write_real(tree, begin_numbers(tree), value));
}

void tree_add_reals(struct json_tree *tree, cJSON *parent, const char *key, const double *values,
                    size_t count)
{
    char *out = begin_numbers(tree);
    for (size_t i = 0; i < count; i++) {
        *out = i ? ',' : '[';
        out = write_real(tree, out + 1, values[i]);
    }
    *out = ']';
    add_numbers(tree, parent, key, out + 1);
}

size_t tree_usual_size(const struct json_tree *tree)
{
    return USUAL_BYTES_A_NODE * tree->node_count + tree->text_bytes;
}

void tree_append(struct buffer *out, const struct json_tree *tree, cJSON *root)
{
    /* Printing fails only for lack of room, and the buffer's own limit ends the doubling. */
    for (size_t room = tree_usual_size(tree);; room *= 2) {
        char *text = (char *)buffer_reserve(out, room);
        if (!text)
            return;
        if (cJSON_PrintPreallocated(root, text, (int)room, false)) {
            out->size += strlen(text);
            return;
        }
    }
}
