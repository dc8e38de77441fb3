#include "archive/eden/lz77.h"

#include "archive/eden/lz77_vector.h"
#include "base/limits.h"

#include <inttypes.h>
#include <stdlib.h>

/* One control byte's items, a byte at a time and checking every step. */
static void unpack_group(struct span stream, uint8_t *out, size_t size, struct lz77_cursor *at,
                         size_t *early_matches)
{
    uint32_t control = stream.data[at->in++] | 0x100U;
    for (; control != 1 && at->out < size && at->in < stream.size; control >>= 1) {
        if (control & 1) {
            if (out)
                out[at->out] = stream.data[at->in];
            at->out++;
            at->in++;
            continue;
        }
        at->in += 2;
        if (at->in > stream.size)
            return;
        const uint32_t token = load_u16(stream.data + at->in - 2);
        const size_t distance = lz77_match_distance(token);
        const size_t end = min_size(at->out + lz77_match_length(token), size);
        *early_matches += distance > at->out;
        for (size_t i = at->out; out && i < end; i++)
            out[i] = distance > i ? 0 : out[i - distance];
        at->out = end;
    }
}

static inline void copy_match(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance;
    if (distance >= length) {
        /* Loaded before it is stored, so what lies past `length` does no harm. */
        uint8_t wide[LZ77_LONGEST_MATCH];
        memcpy(wide, from, sizeof wide);
        memcpy(to, wide, sizeof wide);
    } else if (distance >= 4) {
        for (size_t i = 0; i < LZ77_LONGEST_MATCH; i += 4)
            memcpy(to + i, from + i, 4);
    } else {
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
    }
}

/* Whole groups with wide copies, for as long as neither end can be reached. */
static void unpack_middle(struct span stream, uint8_t *out, size_t size, struct lz77_cursor *at)
{
    const uint8_t *in = stream.data + at->in;
    uint8_t *to = out + at->out;
    while (stream.data + stream.size - in >= LZ77_GROUP_INPUT + LZ77_GROUP_OVERSHOOT &&
           out + size - to >= LZ77_GROUP_OUTPUT + LZ77_GROUP_OVERSHOOT) {
        uint32_t matches = ~(uint32_t)*in++ & 0xFF;
        uint32_t done = 0;
        for (; matches; matches &= matches - 1) {
            const uint32_t item = (uint32_t)__builtin_ctz(matches);
            const uint32_t literals = item - done;
            const uint32_t token = load_u16(in + literals);
            memcpy(to, in, 8);
            to += literals;
            copy_match(to, lz77_match_distance(token), lz77_match_length(token));
            to += lz77_match_length(token);
            in += literals + 2;
            done = item + 1;
        }
        memcpy(to, in, 8);
        to += 8 - done;
        in += 8 - done;
    }
    *at = (struct lz77_cursor){(size_t)(in - stream.data), (size_t)(to - out)};
}

/* Writes nothing if `out` is NULL. */
static struct lz77_survey unpack(struct span stream, uint8_t *out, size_t size, bool with_vectors)
{
    struct lz77_cursor at = {0};
    size_t early_matches = 0;
    while (at.out < size && at.in < stream.size) {
        if (at.out >= LZ77_WINDOW && with_vectors)
            lz77_vector_unpack(stream, out, size, &at);
        if (at.out >= LZ77_WINDOW && out)
            unpack_middle(stream, out, size, &at);
        unpack_group(stream, out, size, &at, &early_matches);
    }
    return (struct lz77_survey){at.out, early_matches};
}

size_t lz77_unpack(struct span stream, uint8_t *out, size_t size)
{
    return unpack(stream, out, size, true).produced;
}

size_t lz77_unpack_plain(struct span stream, uint8_t *out, size_t size)
{
    return unpack(stream, out, size, false).produced;
}

struct lz77_survey lz77_survey(struct span stream, size_t size)
{
    return unpack(stream, NULL, size, true);
}

bool lz77_check_ratio(uint64_t stored, uint64_t size, struct error *error)
{
    return size <= (stored / LZ77_GROUP_INPUT + 1) * LZ77_GROUP_OUTPUT ||
           fail(error, CAUSE_MALFORMED,
                "an LZ77 stream of %" PRIu64 " bytes cannot give the %" PRIu64 " declared", stored,
                size);
}

bool lz77_check_length(size_t produced, size_t size, struct error *error)
{
    return produced == size || fail(error, CAUSE_TRUNCATED,
                                    "the LZ77 stream ends after %zu of %zu bytes", produced, size);
}

bool lz77_read_start(const struct source *stream, uint64_t at, uint8_t *out, size_t length,
                     struct error *error)
{
    if (at + length > LIMIT_UNPACKED_BYTES)
        return fail(error, CAUSE_LIMIT, "past the limit of %d unpacked bytes",
                    LIMIT_UNPACKED_BYTES);
    const size_t size = (size_t)at + length;
    const size_t worst_input = size + size / 8 + LZ77_GROUP_INPUT;
    uint8_t *scratch = malloc(size + worst_input);
    if (!scratch)
        return fail_memory(error);
    struct span input;
    const bool done = source_peek(stream, 0, scratch + size, worst_input, &input, error) &&
                      lz77_check_length(lz77_unpack(input, scratch, size), size, error);
    if (done)
        memcpy(out, scratch + at, length);
    free(scratch);
    return done;
}
