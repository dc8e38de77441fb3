#include "format/psx_scenery.h"

static const struct packet_kind kinds[INDEX_GROUPS] = {
    {.type = 0, .size = 12, .corners = 3, .group = 0},
    {.type = 1, .size = 16, .corners = 4, .group = 1},
};

struct scenery *psx_scenery_new(struct model_job *job, struct chunks *chunks)
{
    struct scenery *scenery = ARENA_NEW(job->solver.scratch, struct scenery, 1);
    scenery->format = (struct mesh_format){
        .kinds = kinds, .kind_count = COUNT_OF(kinds), .auxiliary_type = TYPE_SPRITE};
    scenery->search.format = &scenery->format;
    scenery->chunks = chunks;
    return scenery;
}

static struct uv_question ask_about(struct solver *solver, const struct mesh_search *search,
                                    const struct packet_kind *kind)
{
    const struct mesh_layout *layout = &search->result.layout;
    const struct mesh_set *set = &search->result.set;
    struct uv_question question = {
        .name = arena_format(solver->scratch, "face_type_%u", kind->type),
        .faces.stride = kind->size,
        .descriptor_stride = layout->links[layout->depth - 1].shape.stride,
        .taken = spread_mask(layout->indices[kind->group], kind->corners),
        .descriptor_taken = field_mask(layout->packets) |
                            field_mask((struct field){.offset = layout->count.offset, .width = 1}) |
                            field_mask((struct field){.offset = layout->type.offset, .width = 1}),
        .corners = kind->corners,
    };
    size_t total = 0;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++)
        total += run->state == RUN_DRAWN && run->kind == kind ? run->count : 0;
    uint32_t *descriptors = ARENA_NEW(solver->scratch, uint32_t, total);
    question.faces.at = ARENA_NEW(solver->scratch, uint32_t, total);
    question.descriptors = descriptors;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        for (uint32_t i = 0; run->state == RUN_DRAWN && run->kind == kind && i < run->count; i++) {
            descriptors[question.faces.count] = run->descriptor;
            question.faces.at[question.faces.count++] = run->at + i * kind->size;
        }
    }
    return question;
}

void psx_scenery_add(struct model_job *job, const struct scenery *scenery, bool origin_is_stated,
                     struct psx_painter *painter)
{
    for (size_t i = 0; i < INDEX_GROUPS; i++) {
        struct uv_question question = ask_about(&job->solver, &scenery->search, &kinds[i]);
        question.origin_is_stated = origin_is_stated;
        painter->why[i] = job->materials.why;
        if (job->materials.rectangles.count &&
            uv_solve(&job->solver, &question, &job->materials.rectangles, &painter->layouts[i],
                     &painter->why[i])) {
            uv_report(&job->solver, question.name, &painter->layouts[i]);
            painter->why[i] = job->materials.why;
        }
    }
    scenery_add(job, scenery, NULL, psx_scenery_add_run, painter);
}

void psx_scenery_add_run(struct model_job *job, const struct run *run, uint32_t first_position,
                         void *context)
{
    const struct psx_painter *painter = context;
    const struct packet_kind *kind = run->kind;
    report_count(job->report, "faces", run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        struct corner corners[4];
        struct uvs local;
        uint32_t material = 0;
        model_face_corners(run, i, first_position, corners);
        if (uv_of_face(&job->solver, &painter->layouts[kind->group], &job->materials.rectangles,
                       run->at + i * kind->size, run->descriptor, kind->corners, &material,
                       &local)) {
            material = model_paint(job, material, &local, corners);
        } else {
            model_bare_faces(job, &painter->why[kind->group], 1);
            material = builder_untextured(&job->builder);
        }
        builder_face(&job->builder, corners, kind->corners, material);
    }
}
