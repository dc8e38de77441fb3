#include "tool/reading.h"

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
