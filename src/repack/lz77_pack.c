/* Finds the longest match at every byte, then the cheapest series of literals and tokens. */
#include "repack/lz77_pack.h"

#include "archive/eden/lz77.h"
#include "base/limits.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LITERAL_BITS = 9,
    TOKEN_BITS = 17,
    HASH_BITS = 15,
    NODES = 2 * LZ77_WINDOW,
    /* Added to places in the trees, so that zero lies outside every window. */
    BIAS = LZ77_WINDOW + 1,
    OVERREAD = 3 * sizeof(uint64_t),
    COSTS = 32, /* more than a token's length */
};

/*
 * For each hash of three bytes, a binary search tree of the window's places with the newest at the
 * root. A chain would have to be walked whole to be sure of the longest match.
 */
struct trees {
    uint32_t roots[1 << HASH_BITS];
    uint32_t children[NODES][2];
};

struct parse {
    struct trees trees;
    size_t size;
    uint8_t *plain;      /* with OVERREAD bytes after it */
    uint8_t *lengths;    /* the longest match at each byte; later, the length of the best item */
    uint16_t *distances; /* of that match */
};

static inline size_t common_length(const uint8_t *a, const uint8_t *b)
{
    for (size_t at = 0; at < OVERREAD; at += sizeof(uint64_t)) {
        uint64_t words[2];
        memcpy(&words[0], a + at, sizeof *words);
        memcpy(&words[1], b + at, sizeof *words);
        if (words[0] != words[1])
            return at + (size_t)__builtin_ctzll(le64toh(words[0] ^ words[1])) / 8;
    }
    return OVERREAD;
}

/* Splits the tree around the bytes at `at`, which visits their two nearest neighbours in order. */
static inline void find_match(struct parse *parse, uint32_t at)
{
    const uint8_t *here = parse->plain + at;
    const size_t limit = min_size(LZ77_LONGEST_MATCH, parse->size - at);
    const uint32_t place = at + BIAS;
    uint32_t *root = &parse->trees.roots[(load_u32(here) << 8) * 2654435761U >> (32 - HASH_BITS)];
    uint32_t *own = parse->trees.children[place % NODES];
    uint32_t *links[2] = {&own[0], &own[1]};
    uint32_t rest[2] = {0, 0};
    uint32_t best = 0; /* the length, then the distance */
    uint32_t other = *root;
    *root = place;
    while (place - other <= LZ77_WINDOW) {
        const uint8_t *there = here - (place - other);
        const size_t length = min_size(common_length(here, there), limit);
        const uint32_t match = (uint32_t)length << 16 | (place - other);
        uint32_t *children = parse->trees.children[other % NODES];
        best = match > best ? match : best;
        if (length == limit) {
            memcpy(rest, children, sizeof rest);
            break;
        }
        const bool is_greater = there[length] > here[length];
        *links[is_greater] = other;
        links[is_greater] = &children[!is_greater];
        other = children[!is_greater];
    }
    *links[0] = rest[0];
    *links[1] = rest[1];
    parse->lengths[at] = (uint8_t)(best >> 16);
    parse->distances[at] = (uint16_t)best;
}

/* Every token costs the same, so any shorter match can use the longest one's distance. */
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
            /* Starting later costs at most one bit more: two literals for the end of a token. */
            if (ahead[length] + TOKEN_BITS > cost + (chosen == 1))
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
static size_t write_items(const struct parse *parse, uint8_t *out)
{
    size_t written = 0;
    size_t lead = 0;
    for (size_t at = 0; at < parse->size;) {
        uint8_t *control = &out[written++];
        *control = 0;
        for (int item = 0; item < 8 && at < parse->size; item++) {
            const uint32_t length = parse->lengths[at];
            if (length == 1) {
                *control |= (uint8_t)(1 << item);
                out[written++] = parse->plain[at];
            } else {
                store_u16(out + written,
                          (parse->distances[at] - 1U) << 4 | (length - LZ77_SHORTEST_MATCH));
                written += 2;
            }
            at += length;
            lead = max_size(lead + written, at) - written;
        }
    }
    return lead;
}

static bool pack(struct parse *parse, uint8_t **stream, struct packed *packed, struct error *error)
{
    for (uint32_t at = 0; at + LZ77_SHORTEST_MATCH <= parse->size; at++)
        find_match(parse, at);
    const size_t stored = choose_items(parse->lengths, parse->size);
    *stream = malloc(stored + 1);
    if (!*stream)
        return fail_memory(error);
    const size_t lead = write_items(parse, *stream);
    *packed = (struct packed){{*stream, stored}, (uint32_t)(lead + stored - parse->size)};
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
    struct parse *parse = calloc(1, sizeof *parse + size * (sizeof(uint16_t) + 2) + OVERREAD);
    if (!parse)
        return fail_memory(error);
    parse->size = size;
    parse->distances = (uint16_t *)(parse + 1);
    parse->lengths = (uint8_t *)(parse->distances + size);
    parse->plain = parse->lengths + size;
    const bool done = source_read_all(replacement->bytes, parse->plain, error) &&
                      pack(parse, stream, packed, error);
    free(parse);
    return done && check_size(replacement->name, "packs to", packed->stream.size, error);
}
