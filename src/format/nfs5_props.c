/* Runtime meshes: a reference to a shared mesh, a matrix and a translation. */
#include "format/nfs5_instances.h"

#include "layout/instances.h"
#include "layout/matrix.h"

static const double least_margin = 0.002;

static bool read_referenced(struct solver *solver, const struct mesh_search *search,
                            const struct records *props, uint32_t offset, struct mesh_set *set,
                            uint64_t *digest)
{
    struct records meshes = {.at = ARENA_NEW(solver->scratch, uint32_t, props->count),
                             .count = props->count,
                             .stride = search->result.layout.links[0].shape.stride};
    for (size_t i = 0; i < props->count; i++) {
        meshes.at[i] = span_u32(solver->bytes, props->at[i] + offset);
        *digest = digest_add(*digest, meshes.at[i]);
    }
    return mesh_read_more(solver, search, &meshes, set);
}

/* The share of props whose reference parses as a mesh with faces. */
static double score_meshes(const struct mesh_set *set)
{
    size_t drawn = 0;
    for (const struct mesh *mesh = set->meshes; mesh < set->meshes + set->mesh_count; mesh++) {
        bool has_faces = false;
        for (size_t i = mesh->first_run; i < mesh->first_run + mesh->run_count; i++) {
            if (set->runs[i].state == RUN_UNKNOWN)
                return 0;
            has_faces |= set->runs[i].state == RUN_DRAWN;
        }
        drawn += has_faces;
    }
    return mostly(drawn, set->mesh_count) ? share(drawn, set->mesh_count) : 0;
}

static bool solve_reference(struct solver *solver, const struct mesh_search *search,
                            const struct records *props, uint32_t *offset, struct mesh_set *set,
                            struct error *why)
{
    const size_t mark = solver->journal_length;
    struct ballot ballot = {0};
    for (uint32_t tried = 0; tried < PROP_BYTES; tried += 4) {
        uint64_t digest = 0;
        const double score =
            read_referenced(solver, search, props, tried, set, &digest) ? score_meshes(set) : 0;
        if (ballot_offer(&ballot, score, digest))
            *offset = tried;
        solver_undo(solver, mark);
    }
    uint64_t digest = 0;
    if (!ballot_decide(&ballot, 0, "the field prop.mesh", why))
        return false;
    solver_found(solver, "prop.mesh", (struct field){.offset = (uint16_t)*offset, .width = 4}, NULL,
                 ballot_margin(&ballot));
    return read_referenced(solver, search, props, *offset, set, &digest);
}

static bool solve_matrix(struct solver *solver, const struct records *props, uint64_t taken,
                         uint32_t *offset, struct error *why)
{
    struct ballot ballot = {0};
    for (uint32_t tried = 0; tried + MATRIX_BYTES <= PROP_BYTES; tried += 2) {
        uint64_t digest = 0;
        const double score = byte_mask(tried, MATRIX_BYTES) & taken
                                 ? 0
                                 : matrix_score(solver, props, tried, &digest);
        if (ballot_offer(&ballot, score, digest))
            *offset = tried;
    }
    if (!ballot_decide(&ballot, least_margin, "the field prop.matrix", why))
        return false;
    solver_found(solver, "prop.matrix", (struct field){.offset = (uint16_t)*offset, .width = 2},
                 NULL, ballot_margin(&ballot));
    return true;
}

void nfs5_add_props(struct model_job *job, const struct scenery *scenery,
                    const struct records *props, struct psx_painter *painter)
{
    struct solver *solver = &job->solver;
    struct mesh_set set;
    struct error why;
    uint32_t reference = 0;
    uint32_t matrix = 0;
    uint32_t position = 0;
    if (!props->count)
        return;
    report_layer(job->report, "props", BASIS_SOLVED);
    fail(&why, CAUSE_UNRESOLVED, "they are meshes, whose layout did not resolve");
    if (!scenery->resolved ||
        !solve_reference(solver, &scenery->search, props, &reference, &set, &why) ||
        !solve_matrix(solver, props, byte_mask(reference, 4), &matrix, &why) ||
        !position_solve(solver, "prop.position", props, scenery->chunks->bounds,
                        byte_mask(reference, 4) | byte_mask(matrix, MATRIX_BYTES), &position,
                        &why)) {
        report_gap(job->report, "props", &why);
        return;
    }
    report_count(job->report, "props", props->count);
    for (size_t i = 0; i < props->count; i++) {
        struct transform transform = read_matrix(solver->bytes, props->at[i] + matrix);
        transform.shift = vec3_add(read_position(solver->bytes, props->at[i] + position),
                                   scenery->chunks->origins[props->parent[i]]);
        builder_object(&job->builder, arena_format(solver->scratch, "prop_%03zu", i), 0);
        model_add_mesh(job, &set, &set.meshes[i], &transform, psx_scenery_add_run, painter);
    }
}
