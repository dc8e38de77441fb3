/* Helpers for the model decoders. */
#include "format/models.h"

bool model_table(struct model_job *job, const char *name, struct table table, uint32_t stride,
                 struct records *records, struct error *error)
{
    *records = (struct records){.stride = stride};
    if (table.count && (!table.at || !span_holds(job->solver.bytes, table.at, table.count, stride)))
        return fail(error, CAUSE_MALFORMED,
                    "its table of %u %s at offset %u lies outside the resource", table.count, name,
                    table.at);
    *records = solver_table(&job->solver, table.at, table.count, stride);
    solver_claim(&job->solver, table.at, (uint64_t)table.count * stride);
    return true;
}

void model_bare_faces(struct model_job *job, const struct error *why, size_t faces)
{
    if (faces && !job->bare_reason.cause)
        job->bare_reason = *why;
    job->bare_faces += faces;
}

uint32_t model_paint(struct model_job *job, uint32_t mapping, const struct uvs *local,
                     struct corner *corners)
{
    const struct psx_materials *materials = &job->materials;
    if (mapping >= materials->rectangles.count || !materials->tiles[mapping].page) {
        model_bare_faces(job, &materials->why, 1);
        return builder_untextured(&job->builder);
    }
    for (size_t i = 0; i < local->count; i++) {
        corners[i].u = (float)local->u[i];
        corners[i].v = (float)local->v[i];
    }
    if (!job->stand_ins)
        job->stand_ins = ARENA_NEW(job->solver.scratch, uint32_t, materials->rectangles.count);
    if (!job->stand_ins[mapping])
        job->stand_ins[mapping] =
            atlas_material(&job->atlas, &job->builder, materials->tiles[mapping]);
    return job->stand_ins[mapping];
}

void model_add_mesh(struct model_job *job, const struct mesh_set *set, const struct mesh *mesh,
                    const struct transform *transform, run_adder *add, void *context)
{
    const struct run *pooled = NULL;
    uint32_t first = 0;
    job->builder.mirrored = transform_mirrors(transform);
    for (const struct run *run = &set->runs[mesh->first_run];
         run < &set->runs[mesh->first_run + mesh->run_count]; run++) {
        solver_spend(&job->solver, 1);
        if (run->state == RUN_AUXILIARY)
            report_count(job->report, "auxiliary_passes", 1);
        if (run->state != RUN_DRAWN)
            continue;
        if (!pooled || pooled->pool != run->pool || pooled->pool_count < run->pool_count) {
            pooled = run;
            first = (uint32_t)job->builder.draft.position_count;
            for (uint32_t i = 0; i < run->pool_count; i++)
                builder_position(
                    &job->builder,
                    transform_point(transform, read_vertex(job->solver.bytes, set->vertex_format,
                                                           run->pool, i)));
        }
        add(job, run, first, context);
    }
}

void model_face_corners(const struct run *run, uint32_t face, uint32_t first_position,
                        struct corner corners[4])
{
    for (size_t i = 0; i < 4; i++)
        corners[i] = (struct corner){.position = first_position + run->faces[face].index[i],
                                     .normal = NO_INDEX,
                                     .colour = {255, 255, 255}};
}
