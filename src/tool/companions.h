/* What a model's OBJ needs beside it: its MTL, and the textures that the MTL names. */
#ifndef TOOL_COMPANIONS_H
#define TOOL_COMPANIONS_H

#include "cli/cli.h"

/* Files, and the folders that lead to them. All zero is empty. */
struct companions {
    const struct eden_node **nodes;
    size_t count;
};

/* Adds those of an entry of `folder`. Anything but a model's OBJ has none. */
bool companions_add(struct companions *companions, struct eden_node *folder,
                    const struct eden_entry *entry, struct eden_error *error);

bool companions_have(struct companions companions, const struct eden_node *node);
struct companions companions_copy(struct companions companions);
void companions_free(struct companions companions);

/* False for a file of edenfs's making that names others by their paths in the tree. */
bool is_self_contained(const struct eden_entry *entry);

#endif
