/* Takes the kept readings through the later stages, and chooses the one that explains most. */
#include "layout/mesh_stages.h"

#include "base/limits.h"

struct outcome {
    struct mesh_layout layout;
    struct records levels[MOST_LEVELS + 1];
    struct mesh_set set;
};

static void claim_pools(struct solver *solver, const struct mesh_set *set)
{
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++)
        if (run->state == RUN_DRAWN)
            solver_claim(solver, run->pool, vertex_bytes(set->vertex_format, run->pool_count));
}

/* Reads and claims the runs of these meshes. Strips come with their faces. */
static bool read_meshes(struct solver *solver, const struct mesh_format *format,
                        const struct mesh_layout *layout, const struct records *meshes,
                        struct records *descriptors, struct mesh_set *set)
{
    if (!lists_follow(solver, meshes, &layout->links[layout->depth - 1], descriptors))
        return false;
    *set = (struct mesh_set){ARENA_NEW(solver->scratch, struct mesh, meshes->count),
                             ARENA_NEW(solver->scratch, struct run, descriptors->count),
                             meshes->count, descriptors->count, format->vertex_format};
    for (uint32_t i = 0; i < meshes->count; i++)
        set->meshes[i] =
            (struct mesh){.at = meshes->at[i], .top = meshes->parent ? meshes->parent[i] : i};
    size_t faces = 0;
    for (size_t i = 0; i < descriptors->count; i++) {
        struct run *run = &set->runs[i];
        *run = (struct run){.descriptor = descriptors->at[i], .mesh = descriptors->parent[i]};
        if (set->meshes[run->mesh].run_count++ == 0)
            set->meshes[run->mesh].first_run = i;
        if (format->read_run)
            format->read_run(solver, run, true);
        else
            mesh_read_run(solver, format, layout, run);
        if (run->state != RUN_DRAWN)
            continue;
        run->shared = solver_claim(solver, run->at, run->bytes) == 0;
        faces += run->count;
        if (faces > LIMIT_TRIANGLES)
            arena_over_limit(solver->scratch, "triangles in a scene", LIMIT_TRIANGLES);
    }
    return true;
}

static bool read_levels(struct solver *solver, const struct mesh_format *format,
                        struct outcome *outcome)
{
    const struct mesh_layout *layout = &outcome->layout;
    struct records *levels = outcome->levels;
    levels[0] = layout->top;
    for (size_t i = 0; i < levels[0].count; i++)
        solver_claim(solver, levels[0].at[i], levels[0].stride);
    if (layout->depth > 1 && !lists_follow(solver, &levels[0], &layout->links[0], &levels[1]))
        return false;
    return read_meshes(solver, format, layout, &levels[layout->depth - 1], &levels[layout->depth],
                       &outcome->set);
}

/* The bytes of proper faces, each counted once. */
static double score_outcome(const struct mesh_set *set, uint64_t *digest)
{
    double bytes = 0;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        if (run->state != RUN_DRAWN || !run->count)
            continue;
        size_t proper = 0;
        for (uint32_t i = 0; i < run->count; i++)
            proper += face_is_proper(run->faces[i], run_corners(run));
        bytes += run->shared ? 0 : run->bytes * share(proper, run->count);
        const uint32_t parts[] = {set->meshes[run->mesh].at, set->meshes[run->mesh].top, run->at,
                                  run->bytes, run->pool};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            *digest = digest_add(*digest, parts[i]);
    }
    return bytes;
}

static bool has_faces(const struct mesh_set *set)
{
    for (size_t i = 0; i < set->run_count; i++)
        if (set->runs[i].state == RUN_DRAWN)
            return true;
    return false;
}

static bool evaluate(struct solver *solver, const struct mesh_format *format,
                     struct outcome *outcome, struct error *why)
{
    if (!read_levels(solver, format, outcome))
        return fail(why, CAUSE_UNRESOLVED, "no layout fits the lists of faces");
    if (!format->read_run) {
        indices_solve(solver, &outcome->set, &outcome->layout);
        indices_apply(solver, &outcome->set, &outcome->layout);
    }
    if (!has_faces(&outcome->set))
        return fail(why, CAUSE_UNRESOLVED, "no one layout fits the vertex indices");
    return vertices_solve(solver, format, &outcome->set, &outcome->layout, why);
}

static void report_layout(struct solver *solver, const struct mesh_format *format,
                          const struct mesh_layout *layout, double margin)
{
    for (size_t i = 0; i < layout->depth; i++)
        list_report(solver, &layout->links[i], margin);
    if (!format->read_run) {
        solver_found(solver, "descriptor.type", layout->type, NULL, margin);
        solver_found(solver, "descriptor.faces", layout->packets, NULL, margin);
        solver_found(solver, "descriptor.faces.count", layout->count, NULL, margin);
    }
    for (size_t i = 0; i < format->kind_count; i++) {
        const struct packet_kind *kind = &format->kinds[i];
        const struct spread spread = layout->indices[kind->group];
        if (spread.width)
            solver_found(solver, arena_format(solver->scratch, "face_type_%u.indices", kind->type),
                         (struct field){.offset = (uint16_t)(kind->indices_at + spread.offset),
                                        .width = spread.width},
                         arena_format(solver->scratch, "step %u", spread.step),
                         layout->index_margins[kind->group]);
    }
    solver_found(solver, "vertices", layout->pool,
                 layout->pool_in_descriptor ? "in the descriptor" : "in the mesh",
                 layout->pool_margin);
}

bool mesh_search_finish(struct solver *solver, struct mesh_search *search, struct error *why)
{
    const size_t mark = solver->journal_length;
    struct ballot ballot = {0};
    struct outcome best = {0};
    size_t next = 0;
    fail(why, CAUSE_UNRESOLVED, "no layout fits the lists of faces");
    /* A reading cannot score more than its bytes. */
    for (; next < search->kept_count && (double)search->kept[next].bytes >= ballot.best; next++) {
        struct outcome outcome = {.layout = search->kept[next]};
        struct error later;
        uint64_t digest = 0;
        if (evaluate(solver, search->format, &outcome, next ? &later : why)) {
            const double score = score_outcome(&outcome.set, &digest);
            if (ballot_offer(&ballot, score, digest))
                best = outcome;
        }
        solver_undo(solver, mark);
    }
    if (ballot.best <= 0 || !ballot_decide(&ballot, 0, "the lists of faces", why))
        return false;
    if (next < search->kept_count && (double)search->kept[next].bytes < ballot.best)
        ballot.second = fmax(ballot.second, (double)search->kept[next].bytes);

    search->layout = best.layout;
    search->set = best.set;
    memcpy(search->levels, best.levels, sizeof best.levels);
    for (size_t level = 0; level <= best.layout.depth; level++)
        for (size_t i = 0; i < best.levels[level].count; i++)
            solver_claim(solver, best.levels[level].at[i], best.levels[level].stride);
    for (const struct run *run = best.set.runs; run < best.set.runs + best.set.run_count; run++)
        solver_claim(solver, run->at, run->bytes);
    claim_pools(solver, &best.set);
    report_layout(solver, search->format, &best.layout, ballot_margin(&ballot));
    return true;
}

bool mesh_read_more(struct solver *solver, const struct mesh_search *search,
                    const struct records *meshes, struct mesh_set *set)
{
    struct records descriptors;
    for (size_t i = 0; i < meshes->count; i++) {
        if (!meshes->at[i] || !span_has(solver->bytes, meshes->at[i], meshes->stride))
            return false;
        solver_claim(solver, meshes->at[i], meshes->stride);
    }
    if (!read_meshes(solver, search->format, &search->layout, meshes, &descriptors, set))
        return false;
    indices_apply(solver, set, &search->layout);
    if (!vertices_apply(solver, set, &search->layout))
        return false;
    claim_pools(solver, set);
    return true;
}
