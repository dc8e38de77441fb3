#include "export/json_tree.h"

#include "export/number.h"

#include <math.h>

enum { NODES_A_BATCH = 128, USUAL_BYTES_A_NODE = 24 };

/* Numbers go to cJSON as text, since it would print each with sprintf() and scan it back. */
struct json_node {
    cJSON item;
    char number[NUMBER_ROOM];
};

static struct json_node *add_node(struct json_tree *tree, cJSON *parent, const char *key, int type)
{
    if (!tree->spare_count) {
        tree->spare = ARENA_NEW(tree->arena, struct json_node, NODES_A_BATCH);
        tree->spare_count = NODES_A_BATCH;
    }
    struct json_node *node = tree->spare++;
    tree->spare_count--;
    tree->node_count++;
    node->item.type = type;
    node->item.string = (char *)key;
    /* This links the members of objects too, and unlike cJSON's call for them leaves keys alone. */
    if (parent)
        cJSON_AddItemToArray(parent, &node->item);
    return node;
}

cJSON *tree_add_object(struct json_tree *tree, cJSON *parent, const char *key)
{
    return &add_node(tree, parent, key, cJSON_Object)->item;
}

cJSON *tree_add_array(struct json_tree *tree, cJSON *parent, const char *key)
{
    return &add_node(tree, parent, key, cJSON_Array)->item;
}

void tree_add_shared(struct json_tree *tree, cJSON *parent, const char *key, const cJSON *value)
{
    add_node(tree, parent, key, value->type | cJSON_IsReference)->item.child = value->child;
}

void tree_add_string(struct json_tree *tree, cJSON *parent, const char *key, const char *text)
{
    add_node(tree, parent, key, cJSON_String)->item.valuestring = (char *)text;
}

void tree_add_true(struct json_tree *tree, cJSON *parent, const char *key)
{
    add_node(tree, parent, key, cJSON_True);
}

/* Returns the room for its text. */
static char *add_number(struct json_tree *tree, cJSON *parent, const char *key)
{
    struct json_node *node = add_node(tree, parent, key, cJSON_Raw);
    return node->item.valuestring = node->number;
}

void tree_add_whole(struct json_tree *tree, cJSON *parent, const char *key, uint64_t value)
{
    *number_write_whole(add_number(tree, parent, key), value) = '\0';
}

void tree_add_real(struct json_tree *tree, cJSON *parent, const char *key, double value)
{
    if (!isfinite(value))
        arena_over_limit(tree->arena, "bits in a number", 32);
    *number_write_exact(add_number(tree, parent, key), value) = '\0';
}

size_t tree_usual_size(const struct json_tree *tree)
{
    return USUAL_BYTES_A_NODE * tree->node_count;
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
