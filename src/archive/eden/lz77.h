/* Eden's LZ77: a control byte, then eight literals or 12:4 tokens. */
#ifndef ARCHIVE_EDEN_LZ77_H
#define ARCHIVE_EDEN_LZ77_H

#include "archive/eden/lz77_group.h"
#include "base/source.h"

/* Returns the bytes produced: `size`, or fewer if the stream ends early. */
size_t lz77_unpack(struct span stream, uint8_t *out, size_t size);
/* The same, as a processor without vector instructions does it. */
size_t lz77_unpack_plain(struct span stream, uint8_t *out, size_t size);

struct lz77_survey {
    size_t produced;
    size_t early_matches; /* tokens that reach before the start, and so copy zeros */
};

/* What lz77_unpack() would do, without writing anything. */
struct lz77_survey lz77_survey(struct span stream, size_t size);

/* Fails where `stored` bytes cannot expand to `size`, or `produced` fell short of it. */
bool lz77_check_ratio(uint64_t stored, uint64_t size, struct error *error);
bool lz77_check_length(size_t produced, size_t size, struct error *error);

/* Unpacks just far enough to give `length` bytes at `at`. */
bool lz77_read_start(const struct source *stream, uint64_t at, uint8_t *out, size_t length,
                     struct error *error);

#endif
