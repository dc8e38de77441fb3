/* The commands of edentool. */
#ifndef TOOL_TOOL_H
#define TOOL_TOOL_H

#include "cli/cli.h"

struct invocation {
    struct eden_tree *tree;
    const char *source;
    char **operands; /* those after SOURCE */
    size_t operand_count;
    bool is_long, recursive, as_json, force;
};

enum exit_status command_ls(const struct invocation *invocation);
enum exit_status command_cat(const struct invocation *invocation);
enum exit_status command_extract(const struct invocation *invocation);
enum exit_status command_verify(const struct invocation *invocation);

/* "folder/name", or just the name at the root. */
char *path_join(const char *folder, const char *name);

/* Takes a file's bytes in order. Returns false to stop. */
typedef bool piece_taker(const void *bytes, size_t length, void *context);

/* False if reading failed, or with `error->status` EDEN_OK if the taker stopped it. */
bool read_in_pieces(struct eden_file *file, piece_taker *take, void *context,
                    struct eden_error *error);

#endif
