#include "model/solve/solve.h"

#include "model/runs.h"
#include "model/solve/face_types.h"
#include "model/solve/questions.h"
#include "model/survey.h"

/*
 * Each question may use the answers to those before it. One that is listed twice is asked again if
 * it stayed open, since what came between gives it more evidence.
 */
static const struct question *const plan[] = {
    &mapping_table,    &clut_table,         &object_table,
    &road_table,       &road_owners,        &material_rectangles,
    &road_uvs,         &mesh_lists,         &group_owners,
    &descriptor_lists, &typed_descriptors,  &prop_meshes,
    &quad_indices,     &triangle_indices,   &quad_indices,
    &tail_indices,     &vertex_pools,       &mesh_transforms,
    &matrix_order,     &material_size,      &material_rectangles,
    &material_pages,   &page_base,          &palette_base,
    &road_map_size,    &road_map_materials, &descriptor_textures,
    &quad_uvs,         &triangle_uvs,       &prop_matrices,
    &prop_positions,   &billboard_uvs,      &sprite_billboards,
    &billboard_uvs,    &billboard_sizes,    &sprite_positions,
    &sprite_angles,    &sprite_placements,  &road_colours,
};

/* The question's first field that is open, unless a question has already run out of steps on it. */
static enum field open_field_of(const struct layout *layout, const struct question *question)
{
    enum field open = NO_FIELD;
    for (size_t i = MOST_FIELDS; i-- > 0;) {
        const struct answer *answer = &layout->of[question->fields[i]];
        if (answer->obstacle == OUT_OF_STEPS)
            return NO_FIELD;
        open = answer->standing == OPEN ? question->fields[i] : open;
    }
    return open;
}

static bool follow_plan(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    (void)error;
    struct solving *solving = context;
    arena_join_run(&solving->bench.scratch, solving->arena);
    if (solving->bench.sample_count > 1)
        partner_start(&solving->bench.partner);
    for (size_t i = 0; i < COUNT_OF(plan); i++) {
        if (!open_field_of(&solving->bench.layout, plan[i]))
            continue;
        solving->bench.spent = 0;
        if (plan[i] == &typed_descriptors)
            ask_descriptors(solving);
        else
            ask(solving, plan[i]);
    }
    return true;
}

/* In a run of its own, so that the bench is freed however it ends. */
static void solve(struct solving *solving, arena_job *job)
{
    struct error error;
    const bool done = arena_run(solving->arena, job, solving, &error);
    bench_free(&solving->bench);
    if (!done)
        arena_abandon(solving->arena, &error);
}

void layout_solve(struct arena *arena, const struct model_format *format, const struct layout *pins,
                  const struct sample *samples, size_t count, struct solution *solution)
{
    struct solving *solving = ARENA_NEW(arena, struct solving, 1);
    *solving = (struct solving){
        {format, samples, count, pins, .layout = format->blank}, arena, solution->rankings};
    *solution = (struct solution){.scenes = count};
    solve(solving, follow_plan);
    solution->layout = solving->bench.layout;
}

static bool ask_bases(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    static const struct question *const questions[] = {&page_base, &palette_base};
    static const struct layout no_pins;
    struct bench *bench = &((struct solving *)context)->bench;
    struct layout *of_archive = ARENA_NEW(arena, struct layout, 1);
    struct ranking unused;
    arena_join_run(&bench->scratch, arena);
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        const enum field *asked = questions[i]->fields;
        if (!format_leaves_open(bench->format, *asked) ||
            bench->layout.of[*asked].obstacle == PIN_REFUSED)
            continue;
        const bool has_fallback = is_known(&bench->layout, *asked);
        for (const enum field *field = asked; *field; field++)
            of_archive->of[*field] =
                (struct answer){bench->layout.of[*field].place, .standing = PINNED};
        bench->spent = 0;
        bench->pins = &no_pins;
        question_ask(bench, questions[i], &unused);
        if (is_known(&bench->layout, *asked) || !has_fallback)
            continue;
        bench->pins = of_archive;
        question_ask(bench, questions[i], &unused);
        for (const enum field *field = asked; *field; field++) {
            struct answer *answer = &bench->layout.of[*field];
            answer->standing = answer->standing == PINNED ? SOLVED : OPEN;
            answer->obstacle = answer->standing == OPEN ? TIED : NOT_ASKED;
        }
    }
    return true;
}

void layout_solve_bank(struct arena *arena, const struct model_format *format,
                       const struct sample *samples, size_t count, struct layout *layout)
{
    struct solving *solving = ARENA_NEW(arena, struct solving, 1);
    *solving = (struct solving){{format, samples, count, .layout = *layout}, arena, NULL};
    solve(solving, ask_bases);
    *layout = solving->bench.layout;
}

enum field layout_falls_short(struct survey *survey, const struct bank_facts *bank)
{
    for (size_t i = 0; i < PART_KINDS; i++) {
        const struct gap gap = survey->gaps[i];
        if (gap.misfit && format_leaves_open(survey->format, gap.field))
            return gap.field;
    }
    for (size_t i = 0; i < COUNT_OF(plan); i++) {
        const enum field open = open_field_of(survey->layout, plan[i]);
        struct survey copy = *survey;
        if (open && plan[i]->prepare(&(struct trial){&copy, bank, .question = plan[i]}))
            return open;
    }
    for (size_t i = 0; i < survey->scenery.run_count; i++)
        if (survey->scenery.runs[i].state == RUN_UNKNOWN && survey->format->kinds)
            return DESCRIPTOR_TYPE;
    return survey->doubted;
}
