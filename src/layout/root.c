#include "layout/root.h"

#include "base/limits.h"

static bool root_holds_count(const struct solver *solver, uint32_t count)
{
    for (uint32_t offset = ROOT_FIRST_FIELD; offset < ROOT_SEARCHED; offset += 2)
        if (span_u16(solver->bytes, offset) == count)
            return true;
    return false;
}

/* As far as the records pass; or past a few that fail, where a number in the root says so. */
static uint32_t measure_table(struct solver *solver, uint32_t at, uint32_t stride,
                              record_test *test, uint32_t *failed)
{
    uint32_t best = 0;
    uint32_t failing = 0;
    for (uint32_t count = 1;
         count <= LIMIT_RECORDS + 1 && span_holds(solver->bytes, at, count, stride); count++) {
        solver_spend(solver, 4);
        if (!test(solver->bytes, at + (count - 1) * stride)) {
            if (++failing > 2 + count / 10)
                break;
        } else if (!failing || (failing <= 1 + count / 10 && count > 2 * failing &&
                                root_holds_count(solver, count))) {
            best = count;
            *failed = failing;
        }
    }
    return best;
}

void root_search_table(struct solver *solver, uint32_t stride, record_test *test,
                       struct root_table *table)
{
    for (uint32_t offset = ROOT_FIRST_FIELD; offset < ROOT_SEARCHED; offset += 4) {
        const uint32_t at = span_u32(solver->bytes, offset);
        uint32_t failed = 0;
        const uint32_t count =
            at > offset && at % 4 == 0 ? measure_table(solver, at, stride, test, &failed) : 0;
        /* A table of one record reads the same at any stride. */
        if (ballot_offer(&table->ballot, count - 1.5 * failed,
                         digest_add(at, count > 1 ? stride : 0)))
            *table = (struct root_table){
                at, count, stride, {.offset = (uint16_t)offset, .width = 4}, table->ballot};
    }
}

struct field root_field_below(const struct solver *solver, uint32_t entry, uint32_t stride)
{
    struct field best = {0};
    uint32_t nearest = 0;
    for (uint32_t offset = ROOT_FIRST_FIELD; offset < ROOT_SEARCHED; offset += 4) {
        const uint32_t at = span_u32(solver->bytes, offset);
        if (at > offset && at > nearest && at <= entry && (entry - at) % stride == 0) {
            nearest = at;
            best = (struct field){.offset = (uint16_t)offset, .width = 4};
        }
    }
    return best;
}

uint32_t root_room(struct solver *solver, uint32_t at, uint32_t root_size)
{
    uint32_t end = UINT32_MAX;
    for (uint32_t offset = ROOT_FIRST_FIELD; offset < root_size; offset += 8) {
        const uint32_t other = span_u32(solver->bytes, offset);
        end = other > at && other < end ? other : end;
    }
    return solver_room(solver, at, end - at);
}
