/* Takes the kept readings through the later stages, and chooses the one that explains most. */
#include "layout/mesh_stages.h"

#include "base/limits.h"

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
        if (run->state == RUN_AUXILIARY)
            run->shared = !run->at || solver_claim(solver, run->at, AUXILIARY_BYTES) == 0;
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
                        struct mesh_result *result)
{
    const struct mesh_layout *layout = &result->layout;
    struct records *levels = result->levels;
    levels[0] = layout->top;
    for (size_t i = 0; i < levels[0].count; i++)
        solver_claim(solver, levels[0].at[i], levels[0].stride);
    if (layout->depth > 1 && !lists_follow(solver, &levels[0], &layout->links[0], &levels[1]))
        return false;
    return read_meshes(solver, format, layout, &levels[layout->depth - 1], &levels[layout->depth],
                       &result->set);
}

/* The bytes of proper faces, each counted once. Between equals, the reading that shows more of them
 * wins. */
static double score_faces(const struct mesh_set *set, uint64_t *digest)
{
    double unique = 0;
    double shown = 0;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        unique += run->state == RUN_AUXILIARY && !run->shared ? AUXILIARY_BYTES : 0;
        if (run->state != RUN_DRAWN || !run->count)
            continue;
        size_t proper = 0;
        for (uint32_t i = 0; i < run->count; i++)
            proper += face_is_proper(run->faces[i], run_corners(run));
        unique += run->shared ? 0 : run->bytes * share(proper, run->count);
        shown += run->bytes;
        const uint32_t parts[] = {set->meshes[run->mesh].at, set->meshes[run->mesh].top, run->at,
                                  run->bytes, run->pool};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            *digest = digest_add(*digest, parts[i]);
    }
    return unique - 1 / (1 + shown);
}

static bool has_faces(const struct mesh_set *set)
{
    for (size_t i = 0; i < set->run_count; i++)
        if (set->runs[i].state == RUN_DRAWN)
            return true;
    return false;
}

/* Reads and claims everything up to the vertices. */
static bool read_faces(struct solver *solver, const struct mesh_format *format,
                       struct mesh_result *result, struct error *why)
{
    if (!read_levels(solver, format, result))
        return fail(why, CAUSE_UNRESOLVED, "no layout fits the lists of faces");
    if (!format->read_run) {
        indices_solve(solver, &result->set, &result->layout);
        indices_apply(solver, &result->set, &result->layout);
    }
    return has_faces(&result->set) ||
           fail(why, CAUSE_UNRESOLVED, "no one layout fits the vertex indices");
}

/* A count that stops short of many lists is a stray number, which may as well overrun others. */
static double score_result(struct solver *solver, const struct mesh_format *format,
                           struct mesh_result *result, uint64_t *digest, struct error *why)
{
    static const double most_going_on = 1.0 / 3;
    if (!vertices_solve(solver, format, &result->set, &result->layout, why))
        return 0;
    claim_pools(solver, &result->set);
    const double going_on = share_going_on(solver, format, result, 1);
    fail(why, CAUSE_UNRESOLVED, "no field holds the count of the lists of faces");
    return going_on < most_going_on ? (1 - going_on) * score_faces(&result->set, digest) : 0;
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
    struct mesh_result best = {0};
    size_t next = 0;
    double least_bytes = 0;
    fail(why, CAUSE_UNRESOLVED, "no layout fits the lists of faces");
    /* A reading cannot score more than its bytes. */
    for (; next < search->kept_count &&
           (double)search->kept[next].bytes >= fmax(ballot.best, least_bytes);
         next++) {
        struct mesh_result result = {.layout = search->kept[next]};
        struct error later;
        uint64_t digest = 0;
        struct error *reason = next ? &later : why;
        if (read_faces(solver, search->format, &result, reason)) {
            /* Once a reading has shown real faces, one that explains far less is only a
             * part of it. */
            least_bytes = fmax(least_bytes, 0.6 * (double)result.layout.bytes);
            const double score = score_result(solver, search->format, &result, &digest, reason);
            if (ballot_offer(&ballot, score, digest))
                best = result;
        }
        solver_undo(solver, mark);
    }
    if (ballot.best <= 0 || !ballot_decide(&ballot, 0, "the lists of faces", why))
        return false;
    if (next < search->kept_count && (double)search->kept[next].bytes < ballot.best)
        ballot.second = fmax(ballot.second, (double)search->kept[next].bytes);

    search->result = best;
    for (size_t level = 0; level <= best.layout.depth; level++)
        for (size_t i = 0; i < best.levels[level].count; i++)
            solver_claim(solver, best.levels[level].at[i], best.levels[level].stride);
    for (const struct run *run = best.set.runs; run < best.set.runs + best.set.run_count; run++)
        solver_claim(solver, run->at, run->state == RUN_AUXILIARY ? AUXILIARY_BYTES : run->bytes);
    claim_pools(solver, &best.set);
    report_layout(solver, search->format, &best.layout, ballot_margin(&ballot));
    return true;
}

/*
 * Twins agreed throughout the search, as a constant does with a count that never varied. Where they
 * part on further records, the one that left its old value is the real field. False if several did.
 */
static bool choose_twin(const struct solver *solver, uint32_t searched_record,
                        const struct records *records, struct field *field)
{
    const uint32_t old = solver_read(solver, searched_record, *field);
    struct field twin = *field;
    struct ballot ballot = {0};
    for (size_t i = 0; i <= twin.twin_count; i++) {
        uint64_t digest = 0;
        bool has_left = false;
        for (size_t k = 0; k < records->count; k++) {
            digest = digest_add(digest, solver_read(solver, records->at[k], twin));
            has_left |= solver_read(solver, records->at[k], twin) != old;
        }
        if (ballot_offer(&ballot, 1 + has_left, digest))
            *field = twin;
        twin.offset = twin.twins[i % MOST_TWINS];
    }
    return ballot_margin(&ballot) > 0;
}

static bool is_known_mesh(struct solver *solver, const struct mesh_set *set, uint32_t at)
{
    solver_spend(solver, set->mesh_count / 4);
    for (size_t i = 0; i < set->mesh_count; i++)
        if (set->meshes[i].at == at)
            return true;
    return false;
}

bool mesh_read_more(struct solver *solver, const struct mesh_search *search,
                    const struct records *meshes, struct mesh_set *set)
{
    struct records descriptors;
    for (size_t i = 0; i < meshes->count; i++) {
        if (!solver_is_free(solver, meshes->at[i], meshes->stride) &&
            !is_known_mesh(solver, &search->result.set, meshes->at[i]))
            return false;
    }
    for (size_t i = 0; i < meshes->count; i++)
        solver_claim(solver, meshes->at[i], meshes->stride);
    struct mesh_layout layout = search->result.layout;
    struct list_link *link = &layout.links[layout.depth - 1];
    if ((link->place == COUNT_IN_RECORD &&
         !choose_twin(solver, search->result.set.meshes[0].at, meshes, &link->count)) ||
        !read_meshes(solver, search->format, &layout, meshes, &descriptors, set))
        return false;
    indices_apply(solver, set, &search->result.layout);
    if (!vertices_apply(solver, set, &search->result.layout))
        return false;
    claim_pools(solver, set);
    return true;
}
