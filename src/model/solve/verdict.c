#include "model/solve/verdict.h"

#include <stdlib.h>

/* Every candidate that was judged or objected to, best first. */
struct standings {
    const struct hearing *hearing;
    struct entrant {
        const struct tally *tally;
        size_t order;
        bool is_viable;
    } * items;
    size_t count;
};

static void gather(struct arena *arena, struct standings *all, const struct tally *tally)
{
    const struct hearing *hearing = all->hearing;
    for (size_t i = 0; i < tally->child_count; i++)
        gather(arena, all, &tally->children[i]);
    if (tally->child_count || !tally->depth)
        return;
    const size_t needed = hearing->question->is_unanimous ? hearing->scenes
                          : hearing->question->is_rare    ? 1
                                                          : (hearing->scenes + 1) / 2;
    const struct entrant entrant = {
        tally, all->count, tally->depth == hearing->field_count && tally->scenes >= needed};
    *ARENA_PUSH(arena, all->items, all->count) = entrant;
}

static int better_first(const void *a, const void *b)
{
    const struct entrant *first = a;
    const struct entrant *second = b;
    if (first->is_viable != second->is_viable)
        return first->is_viable ? -1 : 1;
    if (first->tally->score != second->tally->score)
        return first->tally->score > second->tally->score ? -1 : 1;
    if (first->tally->scenes != second->tally->scenes && !first->is_viable)
        return first->tally->scenes > second->tally->scenes ? -1 : 1;
    if (first->tally->depth != second->tally->depth)
        return first->tally->depth > second->tally->depth ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* A field that is read one byte wider differs so seldom that its score comes close. */
static bool differ_only_in_width(const struct tally *a, const struct tally *b)
{
    for (; a->depth; a = a->parent, b = b->parent) {
        struct place other = b->place;
        other.width = a->place.width;
        if (!places_equal(&a->place, &other))
            return false;
    }
    return true;
}

static double lead_of(const struct tally *leader, const struct tally *other)
{
    return leader->score > 0 ? 1 - fmax(other->score, 0) / leader->score : 0;
}

static bool clearly_beats(const struct hearing *hearing, const struct tally *leader,
                          const struct tally *other)
{
    const bool is_exact = hearing->question->is_exact || differ_only_in_width(leader, other);
    return lead_of(leader, other) > (is_exact ? 0 : LEAST_MARGIN);
}

static bool has_evidence(const struct hearing *hearing, const struct tally *tally)
{
    return tally->score > 0 && tally->score >= LEAST_EVIDENCE * hearing->cases;
}

/* Whether some candidate that decodes differently would be chosen over this one. */
static bool is_beaten(const struct standings *all, const struct tally *tally)
{
    const struct tally *leader = all->items[0].tally;
    return has_evidence(all->hearing, leader) && leader->digest != tally->digest &&
           clearly_beats(all->hearing, leader, tally);
}

/* The best viable candidate that keeps the pins, other than those that decode like `unlike`. */
static const struct tally *best_of(const struct standings *all, const struct tally *unlike)
{
    for (size_t i = 0; i < all->count && all->items[i].is_viable; i++) {
        const struct tally *tally = all->items[i].tally;
        if (tally->keeps_pins && (!unlike || tally->digest != unlike->digest))
            return tally;
    }
    return NULL;
}

static const struct tally *default_of(const struct standings *all)
{
    for (size_t i = 0; i < all->count && all->items[i].is_viable; i++)
        if (all->items[i].order == 0 && all->items[i].tally->keeps_pins)
            return all->hearing->question->has_default ? all->items[i].tally : NULL;
    return NULL;
}

/* The one level at which two candidates differ, as the other's tally there; else NULL. */
static const struct tally *sole_difference(const struct tally *winner, const struct tally *other)
{
    const struct tally *difference = NULL;
    for (; winner->depth; winner = winner->parent, other = other->parent) {
        if (places_equal(&winner->place, &other->place))
            continue;
        if (difference)
            return NULL;
        difference = other;
    }
    return difference;
}

static void note_equal(struct answer *answer, const struct place *other)
{
    const struct form own = answer->place.form;
    bool is_new = answer->equal_count < MOST_EQUALS && !places_overlap(&answer->place, other) &&
                  (own.choice == CHOICE_NONE
                       ? other->form.shape == SHAPE_NUMBER
                       : own.shape == other->form.shape && own.record == other->form.record &&
                             own.choice == other->form.choice &&
                             (own.shape == SHAPE_NUMBER || own.shape == SHAPE_POINTER ||
                              own.shape == SHAPE_BYTE));
    for (size_t i = 0; i < answer->equal_count; i++)
        is_new &= !place_covers(other, answer->equals[i].offset, answer->equals[i].width);
    if (!is_new)
        return;
    answer->equals[answer->equal_count].offset = other->offset;
    answer->equals[answer->equal_count++].width = other->width;
}

static void adopt(struct bench *bench, const struct standings *all, const struct tally *winner,
                  enum standing standing)
{
    const enum field *asked = all->hearing->fields;
    const struct tally *rival = best_of(all, winner);
    for (const struct tally *level = winner; level->depth; level = level->parent) {
        const enum field field = asked[level->depth - 1];
        bench->layout.of[field] = (struct answer){
            .place = level->place,
            .standing = (uint8_t)(bench->pins->of[field].standing == PINNED ? PINNED : standing),
            .margin = rival ? (float)fmax(0, lead_of(winner, rival)) : 1,
        };
    }
    for (size_t i = 0; i < all->count && all->items[i].is_viable; i++) {
        const struct tally *other = all->items[i].tally;
        const struct tally *difference =
            other->keeps_pins && other->trace == winner->trace && other->digest == winner->digest
                ? sole_difference(winner, other)
                : NULL;
        if (difference)
            note_equal(&bench->layout.of[asked[difference->depth - 1]], &difference->place);
    }
}

static const char *why_lost(const struct standings *all, const struct entrant *entrant)
{
    const struct tally *tally = entrant->tally;
    if (!entrant->is_viable || !has_evidence(all->hearing, tally)) {
        for (const struct tally *level = tally; level; level = level->parent)
            if (level->objection)
                return level->objection;
        return "too little evidence speaks for it";
    }
    if (!tally->keeps_pins)
        return "the layout file says otherwise";
    return is_beaten(all, tally) ? "another fits better" : "another fits about as well";
}

static void rank(const struct standings *all, struct ranking *ranking)
{
    memcpy(ranking->fields, all->hearing->fields, sizeof ranking->fields);
    for (size_t i = 0; i < all->count && ranking->count < MOST_RANKED; i++) {
        const struct tally *tally = all->items[i].tally;
        if (i && all->items[i].is_viable && tally->digest == all->items[i - 1].tally->digest)
            continue;
        ranking->items[ranking->count].place_count = tally->depth;
        ranking->items[ranking->count].score = tally->score;
        ranking->items[ranking->count].why_lost = why_lost(all, &all->items[i]);
        for (const struct tally *level = tally; level->depth; level = level->parent)
            ranking->items[ranking->count].places[level->depth - 1] = level->place;
        ranking->count++;
    }
}

static size_t count_pins(const struct bench *bench, const struct hearing *hearing)
{
    size_t count = 0;
    for (size_t i = 0; i < hearing->field_count; i++)
        count += bench->pins->of[hearing->fields[i]].standing == PINNED;
    return count;
}

static enum obstacle decide(struct bench *bench, const struct standings *all)
{
    const struct hearing *hearing = all->hearing;
    const size_t pins = count_pins(bench, hearing);
    const struct tally *best = best_of(all, NULL);
    const struct tally *usual = default_of(all);
    if (pins && (!best || is_beaten(all, best)))
        return PIN_REFUSED;
    if (!best)
        return NOTHING_FITS;
    const struct tally *rival = best_of(all, best);
    const bool wins =
        has_evidence(hearing, best) && (!rival || clearly_beats(hearing, best, rival));
    /* A default that leads only by the benefit of being usual is still an assumption. */
    const bool is_shown = wins && best->place.form.choice != CHOICE_NONE &&
                          (!rival || best->score > (1 + LEAST_MARGIN) * USUAL_PLACE * rival->score);
    if (usual && !is_beaten(all, usual))
        adopt(bench, all, usual, is_shown ? SOLVED : ASSUMED);
    else if (wins || pins == hearing->field_count)
        adopt(bench, all, best, SOLVED);
    else
        return has_evidence(hearing, best) ? TIED : NOTHING_FITS;
    return NOT_ASKED;
}

/* The field to name: the one that is pinned, or that the leaders differ
 * in, or that none got past. */
static size_t level_at_fault(const struct bench *bench, const struct standings *all,
                             enum obstacle obstacle)
{
    const struct hearing *hearing = all->hearing;
    const struct tally *best = all->count ? all->items[0].tally : NULL;
    size_t level = best ? best->depth - 1 : 0;
    if (obstacle == TIED) {
        const struct tally *rival = best_of(all, best = best_of(all, NULL));
        for (; rival && rival->depth; best = best->parent, rival = rival->parent)
            level = places_equal(&best->place, &rival->place) ? level : best->depth - 1;
    }
    for (size_t i = 0; obstacle == PIN_REFUSED && i < hearing->field_count; i++)
        level = bench->pins->of[hearing->fields[i]].standing == PINNED ? i : level;
    for (; obstacle == PIN_REFUSED && best && best->depth; best = best->parent)
        level = !best->keeps_pins && best->parent->keeps_pins ? best->depth - 1 : level;
    return level;
}

double question_ask(struct bench *bench, const struct question *question, struct ranking *ranking)
{
    struct hearing hearing;
    const bool is_complete = hearing_hold(bench, question, &hearing);
    *ranking = (struct ranking){0};
    /* With no evidence either way, an owner's word stands. */
    if ((!hearing.scenes || !is_complete) && count_pins(bench, &hearing) == hearing.field_count) {
        for (size_t i = 0; i < hearing.field_count; i++)
            bench->layout.of[hearing.fields[i]] = bench->pins->of[hearing.fields[i]];
        return 0;
    }
    if (!hearing.scenes)
        return 0;
    struct standings all = {.hearing = &hearing};
    gather(&bench->scratch, &all, &hearing.root);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, better_first);
    const enum obstacle obstacle = is_complete ? decide(bench, &all) : OUT_OF_STEPS;
    if (obstacle == NOT_ASKED)
        return best_of(&all, NULL)->score;
    bench->layout.of[hearing.fields[level_at_fault(bench, &all, obstacle)]].obstacle =
        (uint8_t)obstacle;
    rank(&all, ranking);
    return 0;
}
