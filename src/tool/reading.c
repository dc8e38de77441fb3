#include "tool/reading.h"

#include "cli/cli.h"

enum { PIECE_BYTES = 256 << 10, LARGEST_DIRECT_PIECE = 8 << 20 };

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

json_t *load_json(struct eden_node *node, struct eden_error *error)
{
    struct eden_file *file = eden_file_open(node, error);
    size_t size = 0;
    const char *text = file ? eden_file_view(file, 0, SIZE_MAX, &size) : NULL;
    json_t *json = text ? cli_need(json_loadb(text, size, 0, NULL)) : NULL;
    eden_file_close(file);
    return json;
}
