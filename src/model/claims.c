#include "model/claims.h"

enum { WORDS_A_STEP = 16, FIRST_ROOM = 512 };

struct change {
    uint64_t *map;
    uint32_t at, length;
};

struct claims *claims_new(struct arena *arena, struct span bytes)
{
    struct claims *claims = ARENA_NEW(arena, struct claims, 1);
    claims->arena = arena;
    claims->bytes = bytes;
    claims->used = ARENA_NEW(arena, uint64_t, bytes.size / CLAIMS_A_WORD + 1);
    claims->starts = ARENA_NEW(arena, uint64_t, bytes.size / CLAIMS_A_WORD + 1);
    return claims;
}

/* The first byte in [at, end) whose bit is `wanted`, else `end`. */
static inline size_t find_bit(struct claims *claims, size_t at, size_t end, bool wanted)
{
    const size_t start = at;
    while (at < end) {
        const uint64_t word = claims->used[at / CLAIMS_A_WORD];
        const uint64_t bits = (wanted ? word : ~word) >> at % CLAIMS_A_WORD;
        if (bits) {
            at += (size_t)__builtin_ctzll(bits);
            break;
        }
        at += CLAIMS_A_WORD - at % CLAIMS_A_WORD;
    }
    claims->steps += 1 + (at - start) / CLAIMS_A_WORD / WORDS_A_STEP;
    return min_size(at, end);
}

/* A change is never empty. */
static inline void flip_bits(struct change change)
{
    const size_t last = (size_t)change.at + change.length - 1;
    uint64_t *word = change.map + change.at / CLAIMS_A_WORD;
    uint64_t *const last_word = change.map + last / CLAIMS_A_WORD;
    uint64_t bits = UINT64_MAX << change.at % CLAIMS_A_WORD;
    for (; word < last_word; bits = UINT64_MAX)
        *word++ ^= bits;
    *word ^= bits & UINT64_MAX >> (CLAIMS_A_WORD - 1 - last % CLAIMS_A_WORD);
}

static void enlarge_journal(struct claims *claims)
{
    const size_t room = max_size(2 * claims->room, FIRST_ROOM);
    struct change *larger = ARENA_ROOM(claims->arena, struct change, room);
    claims->journal =
        claims->length ? memcpy(larger, claims->journal, claims->length * sizeof *larger) : larger;
    claims->room = room;
}

static inline void apply(struct claims *claims, struct change change)
{
    if (claims->length == claims->room)
        enlarge_journal(claims);
    claims->journal[claims->length++] = change;
    flip_bits(change);
}

uint32_t claims_room(struct claims *claims, uint64_t at, uint64_t most)
{
    const size_t present = span_slice(claims->bytes, at, most).size;
    return present ? (uint32_t)(find_bit(claims, (size_t)at, (size_t)at + present, true) - at) : 0;
}

bool claims_are_free(struct claims *claims, uint64_t at, uint64_t length)
{
    return span_has(claims->bytes, at, length) &&
           (!length || find_bit(claims, (size_t)at, (size_t)(at + length), true) == at + length);
}

void claim(struct claims *claims, uint64_t at, uint64_t length)
{
    const size_t end = (size_t)at + span_slice(claims->bytes, at, length).size;
    for (size_t from = (size_t)at; (from = find_bit(claims, from, end, false)) < end;) {
        const size_t to = find_bit(claims, from, end, true);
        apply(claims, (struct change){claims->used, (uint32_t)from, (uint32_t)(to - from)});
        from = to;
    }
}

enum sharing claim_array(struct claims *claims, uint64_t at, uint64_t length)
{
    if (!length || !span_has(claims->bytes, at, length))
        return CLASH;
    if (claims_start_at(claims, at)) {
        claim(claims, at, length);
        return SHARED;
    }
    if (!claims_are_free(claims, at, length))
        return CLASH;
    apply(claims, (struct change){claims->used, (uint32_t)at, (uint32_t)length});
    apply(claims, (struct change){claims->starts, (uint32_t)at, 1});
    return FRESH;
}

void claims_undo(struct claims *claims, size_t length)
{
    while (claims->length > length)
        flip_bits(claims->journal[--claims->length]);
}

double claims_explained(const struct claims *claims, size_t extent)
{
    size_t explained = 0;
    size_t unexplained = 0;
    extent = min_size(extent, claims->bytes.size);
    for (size_t start = 0; start < extent; start += CLAIMS_A_WORD) {
        const uint64_t word = claims->used[start / CLAIMS_A_WORD];
        explained += (size_t)__builtin_popcountll(word);
        for (size_t at = start; word != UINT64_MAX && at < min_size(start + CLAIMS_A_WORD, extent);
             at++)
            unexplained += !(word >> at % CLAIMS_A_WORD & 1) && claims->bytes.data[at];
    }
    return explained ? (double)explained / (double)(explained + unexplained) : 0;
}
