#include "format/scenery.h"

#include "layout/owners.h"

void scenery_solve(struct model_job *job, struct scenery *scenery)
{
    struct error why;
    report_layer(job->report, "scenery", BASIS_SOLVED);
    scenery->resolved = mesh_search_finish(&job->solver, &scenery->search, &why);
    if (!scenery->resolved)
        report_gap(job->report, "scenery", &why);
}

void scenery_add(struct model_job *job, const struct scenery *scenery, const char *const *names,
                 run_adder *add, void *context)
{
    const struct mesh_set *set = &scenery->search.result.set;
    struct chunks *chunks = scenery->chunks;
    size_t unowned = 0;
    report_count(job->report, "groups", scenery->search.result.layout.top.count);
    report_count(job->report, "meshes", set->mesh_count);
    for (size_t i = 0; i < set->mesh_count; i++) {
        const struct mesh *mesh = &set->meshes[i];
        const uint32_t owner = scenery->owners[mesh->top];
        if (owner == NO_OWNER) {
            unowned += mesh->run_count != 0;
            continue;
        }
        const char *label = names ? names[owner] : NULL;
        const struct transform transform = transform_of_shift(chunks->origins[owner]);
        builder_object(&job->builder,
                       arena_format(job->solver.scratch, "scenery_%03zu%s%s", i, label ? "_" : "",
                                    label ? label : ""),
                       0);
        model_add_mesh(job, set, mesh, &transform, add, context);
        chunks->bounds[owner] =
            box_join(chunks->bounds[owner], mesh_bounds(&job->solver, set, mesh, NULL));
    }
    if (unowned) {
        struct error why;
        fail(&why, CAUSE_UNRESOLVED,
             "%zu meshes belong to no object, so they have no place and are left out", unowned);
        report_gap(job->report, "scenery", &why);
    }
}

void scenery_check(struct model_job *job, const struct scenery *scenery)
{
    struct error why;
    if (scenery->resolved && !mesh_check_whole(&job->solver, &scenery->search, &why))
        report_gap(job->report, "scenery", &why);
}
