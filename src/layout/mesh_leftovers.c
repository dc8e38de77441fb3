/* Last stage: whether the winning layout left faces behind. */
#include "layout/mesh_stages.h"

/* Whether an unexplained record of this level leads on to more that is unexplained. */
static bool leads_on(struct solver *solver, const struct mesh_format *format,
                     const struct mesh_result *result, size_t level, uint32_t record)
{
    if (!solver_is_free(solver, record, result->levels[level].stride))
        return false;
    if (level < result->layout.depth)
        return list_is_unexplained(solver, &result->layout.links[level], record);
    struct run run = {.descriptor = record};
    mesh_read_run(solver, format, &result->layout, &run);
    const uint32_t bytes = run.state == RUN_AUXILIARY ? AUXILIARY_BYTES : run.bytes;
    return bytes && solver_is_free(solver, run.at, bytes);
}

static double lists_going_on(struct solver *solver, const struct mesh_format *format,
                             const struct mesh_result *result, size_t level)
{
    const struct records *records = &result->levels[level];
    size_t ending = 0;
    const size_t lists = level ? result->levels[level - 1].count : 1;
    for (size_t i = 0; i < records->count; i++)
        ending += leads_on(solver, format, result, level, records->at[i] + records->stride);
    return share(ending, lists);
}

/* Which bytes are the same in every face record of the kind, and so must be in another one. */
static const bool *find_constant_bytes(struct solver *solver, const struct mesh_set *set,
                                       const struct run *first)
{
    const size_t size = first->kind->size;
    bool *constant = memset(ARENA_NEW(solver->scratch, bool, size), true, size);
    const uint8_t *model = solver->bytes.data + first->at;
    size_t seen = 0;
    for (const struct run *run = first; run < set->runs + set->run_count && seen < 256; run++)
        for (uint32_t i = 0; run->state == RUN_DRAWN && run->kind == first->kind && i < run->count;
             i++, seen++)
            for (size_t k = 0; k < size; k++)
                constant[k] &= solver->bytes.data[run->at + i * size + k] == model[k];
    return constant;
}

static bool run_goes_on(struct solver *solver, const struct mesh_result *result,
                        const struct run *run, const bool *constant)
{
    const struct packet_kind *kind = run->kind;
    const uint32_t next = run->at + run->bytes;
    if (!solver_is_free(solver, next, kind->size))
        return false;
    size_t compared = 0;
    size_t alike = 0;
    for (size_t k = 0; k < kind->size; k++) {
        compared += constant[k];
        alike += constant[k] && solver->bytes.data[next + k] == solver->bytes.data[run->at + k];
    }
    const struct face face =
        read_face(solver->bytes, kind, result->layout.indices[kind->group], next);
    /* Few records make chance constants, so a quarter may differ. */
    return 4 * alike >= 3 * compared && face_is_proper(face, kind->corners) &&
           face_highest(face) < 2 * run->pool_count + 16;
}

static double runs_going_on(struct solver *solver, const struct mesh_format *format,
                            const struct mesh_result *result)
{
    const struct mesh_set *set = &result->set;
    size_t runs = 0;
    size_t going_on = 0;
    for (size_t k = 0; k < format->kind_count; k++) {
        const bool *constant = NULL;
        for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
            if (run->state != RUN_DRAWN || run->kind != &format->kinds[k])
                continue;
            constant = constant ? constant : find_constant_bytes(solver, set, run);
            going_on += run_goes_on(solver, result, run, constant);
            runs++;
        }
    }
    return share(going_on, runs);
}

double share_going_on(struct solver *solver, const struct mesh_format *format,
                      const struct mesh_result *result, size_t first_level)
{
    double largest = runs_going_on(solver, format, result);
    for (size_t level = first_level; level <= result->layout.depth; level++)
        largest = fmax(largest, lists_going_on(solver, format, result, level));
    return largest;
}

bool mesh_check_whole(struct solver *solver, const struct mesh_search *search, struct error *why)
{
    const struct mesh_set *set = &search->result.set;
    size_t unknown = 0;
    for (size_t i = 0; i < set->run_count; i++)
        unknown += set->runs[i].state == RUN_UNKNOWN;
    if (share_going_on(solver, search->format, &search->result, 0) > 0.1)
        return fail(why, CAUSE_UNRESOLVED,
                    "lists go on past the best count that was found, so faces are missing");
    return !unknown ||
           fail(why, CAUSE_UNRESOLVED,
                "%zu of %zu lists of faces are of no known type or layout, and are left out",
                unknown, set->run_count);
}
