/* Helpers for the commands, and cat, which is nothing more. */
#include "tool/tool.h"

#include <stdio.h>

enum { PIECE_BYTES = 256 << 10, LARGEST_DIRECT_PIECE = 8 << 20 };

char *path_join(const char *folder, const char *name)
{
    return cli_format("%s%s%s", folder, *folder ? "/" : "", name);
}

bool read_in_pieces(struct eden_file *file, piece_taker *take, void *context,
                    struct eden_error *error)
{
    char piece[PIECE_BYTES];
    size_t got = 0;
    error->status = EDEN_OK;
    for (uint64_t at = 0; at < eden_file_size(file); at += got) {
        const void *bytes = eden_file_view(file, at, LARGEST_DIRECT_PIECE, &got);
        if ((!bytes && !eden_file_read(file, at, piece, sizeof piece, &got, error)) ||
            !take(bytes ? bytes : piece, got, context))
            return false;
    }
    return true;
}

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
