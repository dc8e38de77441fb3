/*
 * Groups the places of a stretch by their first three bytes, then splits the groups by one more
 * byte at a time. That is at most 16 steps a byte, where hash chains and search trees can take
 * hundreds, as on a table of rising numbers.
 */
#include "repack/lz77_match.h"

#include "archive/eden/lz77.h"

#include <stdlib.h>

enum { STRETCH = 1 << 15, SLOT_BITS = 17, OCCUPIED = 1 << 30 };

struct search {
    struct span plain; /* from the start of the stretch, as are `matches` and all places */
    struct matches matches;
    size_t count;
    uint16_t places[STRETCH]; /* in order, those that may yet give or take a longer match */
    uint32_t groups[STRETCH]; /* of each of those */
    bool is_paired[STRETCH];  /* by place */
    /* A hash table from a group and its next byte to the latest such place. A slot is a new group.
     */
    uint32_t keys[1 << SLOT_BITS];
    uint16_t latest[1 << SLOT_BITS];
};

/* Inside a run of one byte the match is known, and the next place serves any other as well. */
static void gather_places(struct search *search)
{
    const uint8_t *bytes = search->plain.data;
    const size_t end = min_size(STRETCH, search->plain.size - LZ77_SHORTEST_MATCH + 1);
    size_t run_end = 0;
    search->count = 0;
    for (size_t at = 0; at < end; at++) {
        const bool is_in_run = at < run_end;
        run_end = max_size(run_end, at + 1);
        while (run_end < search->plain.size && run_end <= at + LZ77_LONGEST_MATCH &&
               bytes[run_end] == bytes[at])
            run_end++;
        if (is_in_run && run_end >= at + LZ77_LONGEST_MATCH) {
            search->matches.lengths[at] = LZ77_LONGEST_MATCH;
            search->matches.distances[at] = 1;
        }
        if (is_in_run && run_end > at + LZ77_LONGEST_MATCH)
            continue;
        search->places[search->count] = (uint16_t)at;
        search->groups[search->count++] = load_u16(bytes + at);
    }
}

static void split_groups(struct search *search, size_t length)
{
    const uint8_t *last_bytes = search->plain.data + length - 1;
    const struct matches matches = search->matches;
    const size_t count = search->count;
    int bits = 4;
    while ((size_t)1 << bits < 4 * count)
        bits++;
    memset(search->keys, 0, sizeof *search->keys << bits);
    for (size_t i = 0; i < count; i++) {
        const uint16_t at = search->places[i];
        const uint32_t key = OCCUPIED | search->groups[i] << 8 | last_bytes[at];
        uint32_t slot = key * 2654435761U >> (32 - bits);
        /* One test for "neither this key nor free", which is rare and so well predicted. */
        while ((uint64_t)(search->keys[slot] ^ key) * search->keys[slot] != 0)
            slot = (slot + 1) & ((1U << bits) - 1);
        const uint16_t earlier = search->latest[slot];
        const bool is_match = search->keys[slot] && at - earlier <= LZ77_WINDOW;
        search->keys[slot] = key;
        search->latest[slot] = at;
        search->groups[i] = slot;
        search->is_paired[at] = is_match;
        search->is_paired[earlier] |= is_match;
        if (is_match && length > matches.lengths[at]) {
            matches.lengths[at] = (uint8_t)length;
            matches.distances[at] = (uint16_t)(at - earlier);
        }
    }
}

/* Keeps the places that matched another, and have a byte more. */
static void drop_places(struct search *search, size_t length)
{
    const size_t count = search->count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t at = search->places[i];
        search->places[kept] = at;
        search->groups[kept] = search->groups[i];
        kept += search->is_paired[at] & (at + length < search->plain.size);
    }
    search->count = kept;
}

bool lz77_find_matches(struct span plain, struct matches matches)
{
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return false;
    for (size_t start = 0; start + LZ77_SHORTEST_MATCH <= plain.size;
         start += STRETCH - LZ77_WINDOW) {
        search->plain = span_from(plain, start);
        search->matches = (struct matches){matches.lengths + start, matches.distances + start};
        gather_places(search);
        for (size_t length = LZ77_SHORTEST_MATCH; length <= LZ77_LONGEST_MATCH; length++) {
            split_groups(search, length);
            drop_places(search, length);
        }
    }
    free(search);
    return true;
}
