/* The middle of an LZ77 stream, unpacked with byte shuffles where the processor has them. */
#ifndef ARCHIVE_EDEN_LZ77_VECTOR_H
#define ARCHIVE_EDEN_LZ77_VECTOR_H

#include "archive/eden/lz77_group.h"

/* Unpacks whole groups until either end is near, or none on a processor without the instructions.
 * `at` is at a control byte, and a whole window into the output. If `out` is NULL, only `at` moves.
 */
void lz77_vector_unpack(struct span stream, uint8_t *out, size_t size, struct lz77_cursor *at);

#endif
