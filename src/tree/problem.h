/* The text of error.txt: the place, the cause, and what the user can do. */
#ifndef TREE_PROBLEM_H
#define TREE_PROBLEM_H

#include "tree/node.h"

/* One paragraph. */
const char *problem_text(struct arena *arena, const char *place, enum cause cause,
                         const char *text);

void problem_add_text(struct folder *folder, const char *name, const char *text);
void problem_add(struct folder *folder, const char *name, const char *place,
                 const struct error *problem);

#endif
