#include "layout/lookup.h"

#include "base/limits.h"

#include <math.h>

enum { LONGEST_STRIDE = 128 };

static const double least_margin = 0.05;

/* At the true stride, what a record holds tends to stand in the next one too.
 * Zeros prove nothing. */
static double periodicity(struct solver *solver, uint32_t at, uint32_t count, uint32_t stride)
{
    const uint8_t *bytes = solver->bytes.data + at;
    const size_t length = min_size(count, 256) * stride;
    size_t filled = 0;
    size_t repeated = 0;
    for (size_t i = stride; i < length; i++) {
        filled += bytes[i] || bytes[i - stride];
        repeated += bytes[i] && bytes[i] == bytes[i - stride];
    }
    solver_spend(solver, length / 8);
    return share(repeated, filled);
}

/* In bits. A field that is partly padding, or a flag, is less evenly varied than an index. */
static double variety(struct solver *solver, const struct records *table, struct field field,
                      uint32_t *uses, uint32_t range)
{
    memset(uses, 0, range * sizeof *uses);
    for (size_t i = 0; i < table->count; i++)
        uses[solver_read(solver, table->at[i], field)]++;
    double bits = 0;
    for (uint32_t value = 0; value < range; value++)
        if (uses[value])
            bits -= share(uses[value], table->count) * log2(share(uses[value], table->count));
    solver_spend(solver, table->count + range);
    return bits;
}

/* At a wrong stride, every so many values, or the last ones, are padding. */
static bool runs_through_padding(const struct solver *solver, const struct records *table,
                                 struct field field)
{
    enum { TELLING_ZEROS = 6, LONGEST_PERIOD = 4 };
    size_t last_filled = 0;
    uint32_t phases[LONGEST_PERIOD + 1] = {0};
    for (size_t i = 0; i < table->count; i++) {
        if (!solver_read(solver, table->at[i], field))
            continue;
        last_filled = i;
        for (uint32_t period = 2; period <= LONGEST_PERIOD; period++)
            phases[period] |= 1U << i % period;
    }
    bool found = table->count - 1 - last_filled >= max_size(TELLING_ZEROS, table->count / 4);
    for (uint32_t period = 2; period <= LONGEST_PERIOD; period++)
        found |= table->count / period >= TELLING_ZEROS && phases[period] != (1U << period) - 1;
    return found;
}

bool lookup_solve(struct solver *solver, const char *name, uint32_t at, uint32_t count,
                  uint32_t room, uint32_t range, struct lookup *lookup, struct error *why)
{
    if (count > LIMIT_MATERIALS || range > LIMIT_MATERIALS)
        arena_over_limit(solver->scratch, "materials in a scene", LIMIT_MATERIALS);
    *lookup = (struct lookup){ARENA_NEW(solver->scratch, uint32_t, count), count};
    if (range == 1)
        return true;
    uint32_t *uses = ARENA_NEW(solver->scratch, uint32_t, range);
    struct ballot ballot = {0};
    struct field field = {0};
    uint32_t best_stride = 0;
    for (uint32_t stride = 1; range && count && stride <= min_size(room / count, LONGEST_STRIDE);
         stride += stride < 2 ? 1 : 2) {
        const struct records table = solver_table(solver, at, count, stride);
        const struct columns columns = solver_numbers(solver, &table, range - 1);
        const double regularity = columns.count ? periodicity(solver, at, count, stride) : 0;
        for (size_t n = 0; n < columns.count; n++) {
            const struct column *column = &columns.items[n];
            const double bits = variety(solver, &table, column->field, uses, range);
            const double reach = share((size_t)column->highest + 1, range);
            /* An index must come near to using its range, or to giving each record a value of its
             * own. */
            const bool is_index = bits >= 0.6 * log2(fmin(count, range)) && bits > 0 &&
                                  !runs_through_padding(solver, &table, column->field);
            if (is_index && ballot_offer(&ballot, bits + reach + 2 * regularity, column->digest)) {
                field = column->field;
                best_stride = stride;
            }
        }
    }
    if (!ballot_decide(&ballot, least_margin, arena_format(solver->scratch, "the field %s", name),
                       why))
        return false;
    for (uint32_t i = 0; i < count; i++)
        lookup->values[i] = solver_read(solver, at + i * best_stride, field);
    solver_claim(solver, at, (uint64_t)count * best_stride);
    solver_found(solver, name, field, arena_format(solver->scratch, "stride %u", best_stride),
                 ballot_margin(&ballot));
    return true;
}
