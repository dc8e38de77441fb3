/* What each command of edentool is given. */
#ifndef TOOL_INVOCATION_H
#define TOOL_INVOCATION_H

#include "cli/cli.h"

struct invocation {
    struct eden_tree *tree;
    const char *source;
    char **operands; /* those after SOURCE */
    size_t operand_count;
    bool is_long, recursive, as_json, force, flat, with_columns;
};

#endif
