/* Last stage: whether the winning layout left faces behind. */
#include "layout/mesh_stages.h"

/* Whether an unexplained record of this level leads on to more that is unexplained. */
static bool leads_on(struct solver *solver, const struct mesh_search *search, size_t level,
                     uint32_t record)
{
    if (!solver_is_free(solver, record, search->levels[level].stride))
        return false;
    if (level < search->layout.depth)
        return list_is_unexplained(solver, &search->layout.links[level], record);
    struct run run = {.descriptor = record};
    mesh_read_run(solver, search->format, &search->layout, &run);
    return run.state == RUN_DRAWN && run.bytes && solver_is_free(solver, run.at, run.bytes);
}

static bool lists_go_on(struct solver *solver, const struct mesh_search *search, size_t level)
{
    const struct records *records = &search->levels[level];
    size_t ending = 0;
    const size_t lists = level ? search->levels[level - 1].count : 1;
    for (size_t i = 0; i < records->count; i++)
        ending += leads_on(solver, search, level, records->at[i] + records->stride);
    return !mostly(lists - min_size(ending, lists), lists);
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

static bool run_goes_on(struct solver *solver, const struct mesh_search *search,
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
        read_face(solver->bytes, kind, search->layout.indices[kind->group], next);
    /* Few records make chance constants, so a quarter may differ. */
    return 4 * alike >= 3 * compared && face_is_proper(face, kind->corners) &&
           face_highest(face) < 2 * run->pool_count + 16;
}

static bool runs_go_on(struct solver *solver, const struct mesh_search *search)
{
    const struct mesh_set *set = &search->set;
    size_t runs = 0;
    size_t going_on = 0;
    for (size_t k = 0; k < search->format->kind_count; k++) {
        const bool *constant = NULL;
        for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
            if (run->state != RUN_DRAWN || run->kind != &search->format->kinds[k])
                continue;
            constant = constant ? constant : find_constant_bytes(solver, set, run);
            going_on += run_goes_on(solver, search, run, constant);
            runs++;
        }
    }
    return !mostly(runs - going_on, runs);
}

bool mesh_check_whole(struct solver *solver, const struct mesh_search *search, struct error *why)
{
    const struct mesh_set *set = &search->set;
    size_t unknown = 0;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        unknown += run->state == RUN_UNKNOWN;
        /* Its size is unstated, but its start at least is no leftover. */
        if (run->state == RUN_AUXILIARY)
            solver_claim(solver, run->at, 1);
    }
    bool goes_on = runs_go_on(solver, search);
    for (size_t level = 0; level <= search->layout.depth; level++)
        goes_on = goes_on || lists_go_on(solver, search, level);
    if (goes_on)
        return fail(why, CAUSE_UNRESOLVED,
                    "lists go on past the best count that was found, so faces are missing");
    return !unknown ||
           fail(why, CAUSE_UNRESOLVED,
                "%zu of %zu lists of faces are of no known type or layout, and are left out",
                unknown, set->run_count);
}
