/* The map of explained bytes, the work bound and the ballot. */
#include "layout/solver.h"

#include "base/limits.h"

enum { WORD_BITS = 64, WORDS_A_STEP = 16 };

void solver_start(struct solver *solver, struct arena *scratch, struct span bytes,
                  struct report *report, uint64_t *steps)
{
    *solver = (struct solver){.scratch = scratch, .bytes = bytes, .report = report};
    solver->steps = steps;
    solver->claimed = ARENA_NEW(scratch, uint64_t, bytes.size / WORD_BITS + 1);
}

void solver_spend(struct solver *solver, size_t steps)
{
    *solver->steps += steps;
    if (*solver->steps > LIMIT_SOLVER_STEPS)
        arena_over_limit(solver->scratch, "solver steps for one resource", LIMIT_SOLVER_STEPS);
}

/* The first byte in [at, end) whose bit is `wanted`, else `end`. */
static size_t find_bit(struct solver *solver, size_t at, size_t end, bool wanted)
{
    const size_t start = at;
    while (at < end) {
        const uint64_t word = solver->claimed[at / WORD_BITS];
        const uint64_t bits = (wanted ? word : ~word) >> at % WORD_BITS;
        if (bits) {
            at += (size_t)__builtin_ctzll(bits);
            break;
        }
        at += WORD_BITS - at % WORD_BITS;
    }
    solver_spend(solver, 1 + (at - start) / WORD_BITS / WORDS_A_STEP);
    return min_size(at, end);
}

static void flip_bits(struct solver *solver, struct claim claim)
{
    for (size_t at = claim.at, end = at + claim.length; at < end;) {
        const size_t count = min_size(WORD_BITS - at % WORD_BITS, end - at);
        solver->claimed[at / WORD_BITS] ^= UINT64_MAX >> (WORD_BITS - count) << at % WORD_BITS;
        at += count;
    }
}

uint32_t solver_room(struct solver *solver, uint64_t at, uint64_t most)
{
    const size_t present = span_slice(solver->bytes, at, most).size;
    return present ? (uint32_t)(find_bit(solver, (size_t)at, (size_t)at + present, true) - at) : 0;
}

bool solver_is_free(struct solver *solver, uint64_t at, uint64_t length)
{
    return span_has(solver->bytes, at, length) && solver_room(solver, at, length) == length;
}

uint32_t solver_claim(struct solver *solver, uint64_t at, uint64_t length)
{
    const size_t present = span_slice(solver->bytes, at, length).size;
    if (!present)
        return 0;
    const size_t end = (size_t)at + present;
    uint32_t fresh = 0;
    for (size_t from = find_bit(solver, (size_t)at, end, false); from < end;
         from = find_bit(solver, from, end, false)) {
        const struct claim claim = {(uint32_t)from,
                                    (uint32_t)(find_bit(solver, from, end, true) - from)};
        if (solver->journal_length == solver->journal_reach)
            (void)ARENA_PUSH(solver->scratch, solver->journal, solver->journal_reach);
        solver->journal[solver->journal_length++] = claim;
        flip_bits(solver, claim);
        fresh += claim.length;
        from += claim.length;
    }
    return fresh;
}

void solver_undo(struct solver *solver, size_t journal_length)
{
    while (solver->journal_length > journal_length)
        flip_bits(solver, solver->journal[--solver->journal_length]);
}

double solver_explained(const struct solver *solver, size_t extent)
{
    size_t explained = 0;
    size_t unexplained = 0;
    extent = min_size(extent, solver->bytes.size);
    for (size_t start = 0; start < extent; start += WORD_BITS) {
        const uint64_t word = solver->claimed[start / WORD_BITS];
        explained += (size_t)__builtin_popcountll(word);
        for (size_t at = start; word != UINT64_MAX && at < min_size(start + WORD_BITS, extent);
             at++)
            unexplained += !(word >> at % WORD_BITS & 1) && solver->bytes.data[at];
    }
    return share(explained, explained + unexplained);
}

struct records solver_table(struct solver *solver, uint32_t at, uint32_t count, uint32_t stride)
{
    if (count > LIMIT_RECORDS)
        arena_over_limit(solver->scratch, "records in a table", LIMIT_RECORDS);
    const struct records table = {ARENA_NEW(solver->scratch, uint32_t, count), NULL, count, stride};
    for (uint32_t i = 0; i < count; i++)
        table.at[i] = at + i * stride;
    return table;
}

bool ballot_offer(struct ballot *ballot, double score, uint64_t digest)
{
    const bool same_answer = ballot->best > 0 && digest == ballot->digest;
    if (score > ballot->best) {
        *ballot = (struct ballot){score, same_answer ? ballot->second : ballot->best, digest};
        return true;
    }
    if (!same_answer && score > ballot->second)
        ballot->second = score;
    return false;
}

double ballot_margin(const struct ballot *ballot)
{
    return ballot->best > 0 ? 1 - ballot->second / ballot->best : 0;
}

bool ballot_decide(const struct ballot *ballot, double least_margin, const char *question,
                   struct error *why)
{
    if (ballot->best <= 0)
        return fail(why, CAUSE_UNRESOLVED, "no layout fits %s", question);
    return ballot_margin(ballot) > least_margin ||
           fail(why, CAUSE_UNRESOLVED, "two different layouts fit %s equally well", question);
}

void solver_found(struct solver *solver, const char *name, struct field field, const char *choice,
                  double margin)
{
    report_finding(solver->report, (struct finding){name, choice, field, margin});
}
