/* Offers every file in the folder of edits to the library, and prints what became of each. */
#ifndef TOOL_REPACK_GATHER_H
#define TOOL_REPACK_GATHER_H

#include "tool/invocation.h"

enum exit_status gather_edits(struct eden_tree *tree, struct eden_edits *edits, const char *folder,
                              size_t *changed);

#endif
