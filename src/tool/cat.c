#include "tool/cat.h"

#include "tool/reading.h"

#include <stdio.h>

static bool print_piece(const void *bytes, size_t length, void *context)
{
    return fwrite(bytes, 1, length, context) == length;
}

enum exit_status command_cat(const struct invocation *invocation)
{
    struct eden_error error;
    struct eden_node *node = eden_find(invocation->tree, invocation->operands[0], &error);
    struct eden_file *file = node ? eden_file_open(node, &error) : NULL;
    const bool done = file && read_in_pieces(file, print_piece, stdout, &error);
    eden_file_close(file);
    return done || error.status == EDEN_OK ? EXIT_DONE
                                           : cli_fail_with(invocation->operands[0], &error);
}
