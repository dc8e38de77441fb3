/* A map of the bytes of a scene that are already explained. */
#ifndef MODEL_CLAIMS_H
#define MODEL_CLAIMS_H

#include "base/arena.h"
#include "base/span.h"

enum { CLAIMS_A_WORD = 64 };

struct claims {
    struct arena *arena;
    struct span bytes;
    uint64_t *used, *starts; /* a bit for each byte */
    struct change *journal;
    size_t length, room; /* of the journal */
    uint64_t steps;      /* the work done on this scene, in records and words visited */
};

enum sharing {
    FRESH,
    SHARED, /* something that starts at the same byte was claimed before */
    CLASH,
};

struct claims *claims_new(struct arena *arena, struct span bytes);

/* How many unexplained bytes start at `at`, counting no further than `most`. */
uint32_t claims_room(struct claims *claims, uint64_t at, uint64_t most);
bool claims_are_free(struct claims *claims, uint64_t at, uint64_t length);

static inline bool claims_byte_is_free(const struct claims *claims, uint64_t at)
{
    const bool is_inside = at < claims->bytes.size;
    const uint64_t looked_at = is_inside ? at : 0;
    return is_inside & !(claims->used[looked_at / CLAIMS_A_WORD] >> looked_at % CLAIMS_A_WORD & 1);
}

static inline bool claims_start_at(const struct claims *claims, uint64_t at)
{
    return at < claims->bytes.size && claims->starts[at / CLAIMS_A_WORD] >> at % CLAIMS_A_WORD & 1;
}

/* Marks as much of the range as is present. */
void claim(struct claims *claims, uint64_t at, uint64_t length);

/* Claims an array that several records may point to, unless it clashes with other data. */
enum sharing claim_array(struct claims *claims, uint64_t at, uint64_t length);

/* Takes back every claim made since `length` had this value. */
void claims_undo(struct claims *claims, size_t length);

/* The explained share of the scene. Unexplained zeros are taken for padding. */
double claims_explained(const struct claims *claims, size_t extent);

#endif
