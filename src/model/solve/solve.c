#include "model/solve/solve.h"

#include "model/runs.h"
#include "model/solve/likeness.h"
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

struct solving {
    struct bench bench;
    struct arena *arena;
    struct solution *solution;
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

static double ask(struct solving *solving, const struct question *question)
{
    struct ranking ranking;
    const double score = question_ask(&solving->bench, question, &ranking);
    struct ranking *kept = ranking.count ? ARENA_NEW(solving->arena, struct ranking, 1) : NULL;
    if (kept)
        *kept = ranking;
    for (size_t i = 0; i < MOST_FIELDS && question->fields[i]; i++)
        solving->solution->rankings[question->fields[i]] = kept;
    return score;
}

static bool has_pin(const struct layout *pins, enum field first, enum field last)
{
    while (first <= last && pins->of[first].standing != PINNED)
        first++;
    return first <= last;
}

static void set_standing(struct layout *layout, enum field first, enum field last,
                         enum standing standing)
{
    for (; first <= last; first++)
        if (layout->of[first].standing != ABSENT)
            layout->of[first] = (struct answer){.standing = (uint8_t)standing};
}

/*
 * Asks about each type that has no count, and keeps only the answer that explains the most, since
 * a small face can pass for the start of a large one. False if none explains anything.
 */
static bool settle_best_type(struct solving *solving,
                             struct question (*question_of)(const struct face_kind *kind))
{
    const struct model_format *format = solving->bench.format;
    struct layout *layout = &solving->bench.layout;
    struct layout *before = ARENA_NEW(solving->arena, struct layout, 1);
    struct layout *best = ARENA_NEW(solving->arena, struct layout, 1);
    double most = 0;
    for (size_t i = 0; i < format->kind_count; i++) {
        const struct question question = question_of(&format->kinds[i]);
        const struct answer *count = &layout->of[question.fields[0]];
        if (!format_has(format, question.fields[0]) || count->place.width ||
            count->obstacle == OUT_OF_STEPS)
            continue;
        *before = *layout;
        const double score = ask(solving, &question);
        if (count->place.width && score > most) {
            most = score;
            *best = *layout;
        }
        if (count->place.width || !question.has_default)
            *layout = *before;
    }
    if (most > 0)
        *layout = *best;
    return most > 0;
}

/* A type's runs may lie behind another's, so each round can settle what the last could not. */
static void ask_each_type(struct solving *solving)
{
    while (settle_best_type(solving, count_of_type))
        continue;
}

/* Type 8 may have taken the count of a type that could not show itself at the time. */
static void offer_auxiliary_count(struct solving *solving)
{
    struct layout *layout = &solving->bench.layout;
    struct layout *before = ARENA_NEW(solving->arena, struct layout, 1);
    *before = *layout;
    for (const enum field *field = auxiliary_count.fields; *field; field++)
        layout->of[*field] = (struct answer){.standing = OPEN};
    if (!settle_best_type(solving, count_of_type))
        *layout = *before;
}

/* An early answer may have fitted only because the types around it were still unknown. */
static void reconsider_types(struct solving *solving)
{
    const struct model_format *format = solving->bench.format;
    const struct layout *layout = &solving->bench.layout;
    /* Type 8 has no stated size and so can pass for any other. It comes
     * in only when those stall. */
    const bool has_auxiliary = format_has(format, AUXILIARY_COUNT);
    if (place_of(layout, AUXILIARY_COUNT)->width)
        offer_auxiliary_count(solving);
    else if (has_auxiliary && settle_best_type(solving, count_behind_auxiliary))
        ask_each_type(solving);
    if (has_auxiliary)
        ask(solving, &auxiliary_count);
    for (size_t i = 0; i < format->kind_count; i++) {
        const struct question question = count_of_type(&format->kinds[i]);
        if (place_of(layout, question.fields[0])->width)
            ask(solving, &question);
    }
    ask_each_type(solving);
}

static double weigh_sample(struct solving *solving)
{
    struct bench *bench = &solving->bench;
    struct layout *layout = ARENA_NEW(solving->arena, struct layout, 1);
    double weight = 0;
    /* A type that stays open must not hide the others. */
    *layout = bench->layout;
    for (enum field field = FACES_OF_TYPE; field < COUNT_OF_TYPE + FACE_TYPES; field++)
        if (layout->of[field].standing == OPEN)
            layout->of[field].standing = ABSENT;
    arena_join_run(&bench->of_scene, solving->arena);
    for (size_t i = 0; i < bench->sample_count; i++) {
        arena_reset(&bench->of_scene);
        weight += runs_weigh(
            survey_scene(&bench->of_scene, bench->format, layout, bench->samples[i].bytes));
    }
    return weight;
}

/* Each is checked when the types are reconsidered, since it fits only beside the others. */
static void take_pinned_types(struct solving *solving)
{
    const struct answer *pins = solving->bench.pins->of;
    struct answer *answers = solving->bench.layout.of;
    for (enum field count = COUNT_OF_TYPE; count < COUNT_OF_TYPE + FACE_TYPES; count++) {
        if (!pins[count].place.width || !pins[count - FACE_TYPES].place.width)
            continue;
        answers[count] = pins[count];
        answers[count - FACE_TYPES] = pins[count - FACE_TYPES];
        if (count == AUXILIARY_COUNT && pins[SIZE_OF + RECORD_AUXILIARY].standing == PINNED)
            answers[SIZE_OF + RECORD_AUXILIARY] = pins[SIZE_OF + RECORD_AUXILIARY];
    }
}

/* Part of either kind of descriptor can pass for the other, so the simpler stands unless it
 * explains clearly less. */
static void ask_descriptors(struct solving *solving)
{
    struct layout *layout = &solving->bench.layout;
    const struct layout *pins = solving->bench.pins;
    const enum field last_count = COUNT_OF_TYPE + FACE_TYPES - 1;
    const bool is_pinned_per_type = has_pin(pins, FACES_OF_TYPE, last_count);
    struct layout *typed = ARENA_NEW(solving->arena, struct layout, 1);
    const struct layout before = *layout;
    ask(solving, &typed_descriptors);
    *typed = *layout;
    double bytes = 0;
    for (size_t i = 0; i < solving->bench.sample_count; i++)
        bytes += (double)solving->bench.samples[i].bytes.size;
    const double to_beat = USUAL_PLACE * fmax(0, weigh_sample(solving));
    if (is_pinned_per_type ||
        (!has_pin(pins, DESCRIPTOR_FACES, DESCRIPTOR_TYPE) && to_beat < bytes)) {
        *layout = before;
        set_standing(layout, DESCRIPTOR_FACES, DESCRIPTOR_TYPE, ABSENT);
        take_pinned_types(solving);
        ask_each_type(solving);
        if (is_pinned_per_type || weigh_sample(solving) > to_beat) {
            /* The size of type 8 shows only at the end of the last type behind it. */
            for (size_t pass = 0; pass < 3; pass++)
                reconsider_types(solving);
            return;
        }
    }
    *layout = *typed;
    set_standing(layout, FACES_OF_TYPE, last_count, ABSENT);
    set_standing(layout, SIZE_OF + RECORD_AUXILIARY, SIZE_OF + RECORD_AUXILIARY, ABSENT);
}

static bool follow_plan(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    (void)error;
    struct solving *solving = context;
    arena_join_run(&solving->bench.of_question, solving->arena);
    for (size_t i = 0; i < COUNT_OF(plan); i++) {
        if (!open_field_of(&solving->bench.layout, plan[i]))
            continue;
        if (plan[i] == &typed_descriptors)
            ask_descriptors(solving);
        else
            ask(solving, plan[i]);
    }
    return true;
}

/* In a run of its own, so that the bench's arenas are freed however it ends. */
static void solve(struct solving *solving, arena_job *job)
{
    struct error error;
    const bool done = arena_run(solving->arena, job, solving, &error);
    arena_free(&solving->bench.of_question);
    arena_free(&solving->bench.of_scene);
    arena_free(&solving->bench.of_trial);
    if (!done)
        arena_abandon(solving->arena, &error);
}

void layout_solve(struct arena *arena, const struct model_format *format, const struct layout *pins,
                  const struct sample *samples, size_t count, struct solution *solution)
{
    struct solving *solving = ARENA_NEW(arena, struct solving, 1);
    *solving =
        (struct solving){{format, samples, count, pins, .layout = format->blank}, arena, solution};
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
    arena_join_run(&bench->of_question, arena);
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        const enum field *asked = questions[i]->fields;
        if (!format_leaves_open(bench->format, *asked) ||
            bench->layout.of[*asked].obstacle == PIN_REFUSED)
            continue;
        const bool has_fallback = is_known(&bench->layout, *asked);
        for (const enum field *field = asked; *field; field++)
            of_archive->of[*field] =
                (struct answer){bench->layout.of[*field].place, .standing = PINNED};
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
