/* Chooses the cheapest series of literals and tokens. */
#include "repack/lz77_pack.h"

#include "archive/eden/lz77.h"
#include "base/limits.h"
#include "repack/lz77_match.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LITERAL_BITS = 9,
    TOKEN_BITS = 17,
    COSTS = 32, /* more than a token's length */
};

/* Turns each match's length into that of the best item there, and returns the stream's size.
 * Every token costs the same, so any shorter match can use the longest one's distance. */
static size_t choose_items(uint8_t *lengths, size_t size)
{
    /* Bits from each of the next places to the end. Held twice, so that no range wraps. */
    uint32_t costs[2 * COSTS] = {0};
    uint32_t cost = 0;
    for (size_t at = size; at--;) {
        uint32_t *ahead = &costs[at % COSTS];
        uint32_t chosen = 1;
        cost += LITERAL_BITS;
        for (uint32_t length = lengths[at]; length >= LZ77_SHORTEST_MATCH; length--) {
            /* Going on from an earlier place saves at most one bit: a token for two literals. */
            if (ahead[length] + TOKEN_BITS > cost)
                break;
            if (ahead[length] + TOKEN_BITS < cost) {
                cost = ahead[length] + TOKEN_BITS;
                chosen = length;
            }
        }
        ahead[0] = ahead[COSTS] = cost;
        lengths[at] = (uint8_t)chosen;
    }
    return ((size_t)cost + 7) / 8;
}

/* Returns how far the unpacked bytes ever get ahead of the stream. */
static size_t write_items(struct span plain, struct matches matches, uint8_t *out)
{
    size_t written = 0;
    size_t lead = 0;
    for (size_t at = 0; at < plain.size;) {
        uint8_t *control = &out[written++];
        *control = 0;
        for (int item = 0; item < 8 && at < plain.size; item++) {
            const uint32_t length = matches.lengths[at];
            if (length == 1) {
                *control |= (uint8_t)(1 << item);
                out[written++] = plain.data[at];
            } else {
                store_u16(out + written,
                          (matches.distances[at] - 1U) << 4 | (length - LZ77_SHORTEST_MATCH));
                written += 2;
            }
            at += length;
            lead = max_size(lead + written, at) - written;
        }
    }
    return lead;
}

static bool pack(struct span plain, struct matches matches, uint8_t **stream, struct packed *packed,
                 struct error *error)
{
    if (!lz77_find_matches(plain, matches))
        return fail_memory(error);
    const size_t stored = choose_items(matches.lengths, plain.size);
    *stream = malloc(stored + 1);
    if (!*stream)
        return fail_memory(error);
    const size_t lead = write_items(plain, matches, *stream);
    *packed = (struct packed){{*stream, stored}, (uint32_t)(lead + stored - plain.size)};
    return true;
}

static bool check_size(const char *name, const char *verb, uint64_t size, struct error *error)
{
    return size <= LIMIT_UNPACKED_BYTES ||
           fail(error, CAUSE_EDIT, "%s %s %" PRIu64 " bytes, past the limit of %d for one resource",
                name, verb, size, LIMIT_UNPACKED_BYTES);
}

bool replacement_check_size(const struct replacement *replacement, struct error *error)
{
    return check_size(replacement->name, "has", replacement->bytes->size, error);
}

static void free_stream(void *stream)
{
    free(*(uint8_t **)stream);
}

bool replacement_pack(struct arena *arena, const struct replacement *replacement,
                      struct packed *packed, struct error *error)
{
    if (!replacement_check_size(replacement, error))
        return false;
    /* On the heap, since all the streams together may be more than an arena holds. */
    uint8_t **stream = ARENA_NEW(arena, uint8_t *, 1);
    arena_on_free(arena, free_stream, (void *)stream);
    const size_t size = (size_t)replacement->bytes->size;
    uint16_t *distances = calloc(size + 1, sizeof *distances + 2);
    if (!distances)
        return fail_memory(error);
    const struct matches matches = {(uint8_t *)(distances + size), distances};
    uint8_t *plain = matches.lengths + size;
    const bool done = source_read_all(replacement->bytes, plain, error) &&
                      pack((struct span){plain, size}, matches, stream, packed, error);
    free(distances);
    return done && check_size(replacement->name, "packs to", packed->stream.size, error);
}
