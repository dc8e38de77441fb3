/* Reads a file of any size from start to end. */
#ifndef TOOL_READING_H
#define TOOL_READING_H

#include <eden/eden.h>
#include <jansson.h>

/* Takes a file's bytes in order. Returns false to stop. */
typedef bool piece_taker(const void *bytes, size_t length, void *context);

/* False if reading failed, or with `error->status` EDEN_OK if the taker stopped it. */
bool read_in_pieces(struct eden_file *file, piece_taker *take, void *context,
                    struct eden_error *error);

/* One of the library's own JSON files. NULL if it cannot be read. */
json_t *load_json(struct eden_node *node, struct eden_error *error);

#endif
