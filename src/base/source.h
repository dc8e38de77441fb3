/* Bytes that are read at an offset: a file, a part of one, or something decoded piece by piece. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/arena.h"
#include "base/span.h"

/* Embedded first in a larger struct. Any number of threads may read one source. */
struct source {
    uint64_t size;
    /* Fills all of `out` or fails. The range is inside `size` and not empty. */
    bool (*read)(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                 struct error *error);
    /*
     * Set where the bytes are packed or checksummed and so come only as a whole. `read` then checks
     * nothing and costs as much as `at + length`, which suits only a look at the first bytes.
     */
    bool (*unpack)(const struct source *source, uint8_t *out, struct error *error);
};

bool source_read(const struct source *source, uint64_t at, void *out, size_t length,
                 struct error *error);

/* Reads as much of the range as there is into `out`, and says which part that is. */
bool source_peek(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                 struct span *got, struct error *error);

/* Fails where the source is too large to be held in memory. */
bool source_check_size(const struct source *source, struct error *error);

/* All of it, verified, into `source->size` bytes. */
bool source_read_all(const struct source *source, uint8_t *out, struct error *error);

/* The range, which must be present, copied into the arena. */
bool source_load(struct arena *arena, const struct source *source, uint64_t at, size_t length,
                 struct span *out, struct error *error);

const struct source *source_of_span(struct arena *arena, struct span bytes);
const struct source *source_slice(struct arena *arena, const struct source *whole, uint64_t at,
                                  uint64_t length);
const struct source *source_join(struct arena *arena, const struct source *first,
                                 const struct source *second);

/* `bytes` take the place of `length` bytes at `at`. Zeros follow them. */
struct splice {
    uint64_t at, length;
    const struct source *bytes; /* or NULL */
    uint64_t zeros;
};

/* `splices` are in order and do not overlap. One that reaches past the end of `whole` stops there.
 */
const struct source *source_splice(struct arena *arena, const struct source *whole,
                                   const struct splice *splices, size_t count);

/* Makes one unit of a source that is a row of equal units, such as sectors. */
typedef bool unit_maker(void *context, uint64_t index, uint8_t *unit, struct error *error);

/* Serves a byte range from such units. `scratch` holds one. */
bool source_read_units(unit_maker *make, void *context, uint8_t *scratch, size_t unit_size,
                       uint64_t at, uint8_t *out, size_t length, struct error *error);

#endif
