/* Finds a file beside a PAK, or in a ZAP beside it. All PAKs of a folder share one index. */
#ifndef TREE_FOLDERS_SCRIPTS_H
#define TREE_FOLDERS_SCRIPTS_H

#include "tree/node.h"

/* Reads nothing until the first search. */
struct folder *scripts_new(struct folder *parent, const struct catalog *beside);

/* Sets `found`, whose name is NULL if there is no such file. It may have a problem. Fails if it
 * cannot be told whether there is one. */
bool scripts_find(struct arena *arena, struct folder *scripts, const char *name,
                  struct member *found, struct error *error);

#endif
