#include "model/solve/face_types.h"

#include "model/solve/likeness.h"
#include "model/solve/questions.h"
#include "model/survey.h"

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
    for (size_t i = 0; i < bench->sample_count; i++) {
        arena_reset(&bench->scratch);
        weight += runs_weigh(
            survey_scene(&bench->scratch, bench->format, layout, bench->samples[i].bytes));
    }
    return weight;
}

static void forget_last_type(struct layout *layout)
{
    enum field last = COUNT_OF_TYPE;
    for (enum field count = COUNT_OF_TYPE; count < COUNT_OF_TYPE + FACE_TYPES; count++)
        if (place_end(place_of(layout, count)) > place_end(place_of(layout, last)))
            last = count;
    if (place_of(layout, last)->width)
        layout->of[last] = layout->of[last - FACE_TYPES] = (struct answer){.standing = OPEN};
}

/* The last types may lie behind type 8, and have a wrong count that fits where that is absent. */
static void seek_auxiliary_count(struct solving *solving)
{
    struct layout *layout = &solving->bench.layout;
    struct layout *before = ARENA_NEW(solving->arena, struct layout, 1);
    const double weight = weigh_sample(solving);
    *before = *layout;
    for (size_t forgotten = 0; forgotten <= 2; forgotten++) {
        for (size_t i = 0; i < forgotten; i++)
            forget_last_type(layout);
        if (settle_best_type(solving, count_behind_auxiliary)) {
            ask_each_type(solving);
            if (weigh_sample(solving) > weight)
                return;
        }
        *layout = *before;
    }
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
    else if (has_auxiliary && !has_own_pointers(layout))
        seek_auxiliary_count(solving);
    if (has_auxiliary)
        ask(solving, &auxiliary_count);
    for (size_t i = 0; i < format->kind_count; i++) {
        const struct question question = count_of_type(&format->kinds[i]);
        if (place_of(layout, question.fields[0])->width)
            ask(solving, &question);
    }
    ask_each_type(solving);
}

/* One change can lead to another: the size of type 8 shows only at the end of the last type. */
static void reconsider_until_settled(struct solving *solving)
{
    const struct layout *layout = &solving->bench.layout;
    struct layout *before = ARENA_NEW(solving->arena, struct layout, 1);
    bool has_changed = true;
    for (size_t pass = 0; has_changed && pass < solving->bench.format->kind_count; pass++) {
        *before = *layout;
        reconsider_types(solving);
        has_changed = false;
        for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
            has_changed |= !places_equal(place_of(before, field), place_of(layout, field));
    }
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
void ask_descriptors(struct solving *solving)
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
            reconsider_until_settled(solving);
            return;
        }
    }
    *layout = *typed;
    set_standing(layout, FACES_OF_TYPE, last_count, ABSENT);
    set_standing(layout, SIZE_OF + RECORD_AUXILIARY, SIZE_OF + RECORD_AUXILIARY, ABSENT);
}
