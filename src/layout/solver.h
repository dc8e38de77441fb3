/*
 * What every search for an unstated field shares: a map of the bytes already explained, the
 * candidate fields of a table, a ballot among them, and a bound on the work.
 *
 * Bounds and stated identities reject a candidate. Our own expectations only score it, and
 * mostly() lets a tenth of the records fail one.
 */
#ifndef LAYOUT_SOLVER_H
#define LAYOUT_SOLVER_H

#include "asset/report.h"
#include "base/span.h"

struct claim {
    uint32_t at, length;
};

struct solver {
    struct arena *scratch;
    struct span bytes; /* from the base that pointers count from */
    struct report *report;
    uint64_t *steps;   /* shared by all scenes of a resource */
    uint64_t *claimed; /* a bit for each byte */
    struct claim *journal;
    size_t journal_length, journal_reach;
};

static inline bool mostly(size_t passing, size_t total)
{
    return 10 * passing >= 9 * total;
}

static inline double share(size_t part, size_t total)
{
    return total ? (double)part / (double)total : 0;
}

void solver_start(struct solver *solver, struct arena *scratch, struct span bytes,
                  struct report *report, uint64_t *steps);

/* Abandons the decode past LIMIT_SOLVER_STEPS. */
void solver_spend(struct solver *solver, size_t steps);

/* How many unexplained bytes start at `at`, counting no further than `most`. */
uint32_t solver_room(struct solver *solver, uint64_t at, uint64_t most);
bool solver_is_free(struct solver *solver, uint64_t at, uint64_t length);

/* Marks the range as explained. Returns how many of its bytes were not yet. */
uint32_t solver_claim(struct solver *solver, uint64_t at, uint64_t length);
/* Takes back every claim made since `journal_length` had this value. */
void solver_undo(struct solver *solver, size_t journal_length);

/* The explained share of the first `extent` bytes. Unexplained zeros are taken for padding. */
double solver_explained(const struct solver *solver, size_t extent);

/* Records of one kind, wherever they lie. */
struct records {
    uint32_t *at;
    uint32_t *parent; /* index in the level above, where there is one */
    size_t count;
    uint32_t stride;
};

struct records solver_table(struct solver *solver, uint32_t at, uint32_t count, uint32_t stride);

static inline uint32_t solver_read(const struct solver *solver, uint64_t record, struct field field)
{
    return span_uint(solver->bytes, record + field.offset, field.width);
}

bool fields_overlap(struct field a, struct field b);

/* One field, read across all records. */
struct column {
    struct field field;
    uint32_t lowest, highest;
    uint64_t digest;
    /* Pointers only. For each record, the unexplained bytes at its target,
     * up to the next target. */
    uint32_t *room;
    uint32_t *order; /* record numbers, by target */
};

struct columns {
    struct column *items;
    size_t count;
};

/* Every aligned field of 1, 2 or 4 bytes that never exceeds `highest`. Equal ones come once. */
struct columns solver_numbers(struct solver *solver, const struct records *records,
                              uint32_t highest);

/* Every aligned 4-byte field that mostly leads to unexplained bytes. */
struct columns solver_pointers(struct solver *solver, const struct records *records);

static inline uint64_t digest_add(uint64_t digest, uint64_t value)
{
    digest = (digest + value + 1) * 0x9E3779B97F4A7C15U;
    return digest ^ digest >> 29;
}

/* All zero is an empty ballot. Readings with one digest decode alike, and are one answer. */
struct ballot {
    double best, second;
    uint64_t digest;
};

/* True if this reading now leads; the caller then keeps it. A score of zero or less is no vote. */
bool ballot_offer(struct ballot *ballot, double score, uint64_t digest);
double ballot_margin(const struct ballot *ballot);

/* Fails, naming `question`, unless one answer leads by more than `least_margin`. */
bool ballot_decide(const struct ballot *ballot, double least_margin, const char *question,
                   struct error *why);

/* Puts a winner in the report. `choice` says what the field alone does not, or is NULL. */
void solver_found(struct solver *solver, const char *name, struct field field, const char *choice,
                  double margin);

#endif
