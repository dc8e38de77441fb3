#include "model/solve/hearing.h"

#include "model/solve/witness.h"

static size_t most_scenes_within(const struct hearing *hearing, const struct tally *tally)
{
    size_t most = tally->depth == hearing->field_count ? tally->scenes : 0;
    for (size_t i = 0; i < tally->child_count; i++)
        most = max_size(most, most_scenes_within(hearing, &tally->children[i]));
    return most;
}

/* Adds what one scene said of the candidates below a tally. Returns the most scenes that any of
 * those now has. */
static size_t add_up(const struct hearing *hearing, struct tally *sum, const struct tally *heard)
{
    if (!sum->children) {
        sum->children = heard->children;
        sum->child_count = heard->child_count;
        for (size_t i = 0; i < sum->child_count; i++)
            sum->children[i].parent = sum;
        return most_scenes_within(hearing, sum);
    }
    size_t most = 0;
    for (const struct tally *said = heard->children; said < heard->children + heard->child_count;
         said++) {
        struct tally *child = &sum->children[said->number];
        if (is_hopeless(hearing, child))
            continue;
        child->objection = child->objection ? child->objection : said->objection;
        child->scenes += said->scenes;
        child->score += said->score;
        child->trace += said->trace;
        child->digest += said->digest;
        if (said->scenes)
            most = max_size(most, add_up(hearing, child, said));
    }
    return most;
}

/* The result does not depend on whether a second thread took part. */
static void hear_pair(struct bench *bench, struct hearing *hearing, size_t first)
{
    struct witness pair[DESKS];
    for (size_t i = 0; i < DESKS; i++)
        pair[i] = (struct witness){bench, hearing, &bench->desks[i], .scene = first + i};
    partner_share(&bench->partner, witness_hear, &pair[0], &pair[1]);
    for (const struct witness *witness = pair; witness < pair + DESKS; witness++) {
        if (witness->failure.cause)
            arena_abandon(&bench->scratch, &witness->failure);
        hearing->scenes += witness->has_spoken;
        hearing->cases += witness->cases;
        hearing->steps += witness->steps;
        if (witness->root.children)
            hearing->most_scenes =
                max_size(hearing->most_scenes, add_up(hearing, &hearing->root, &witness->root));
    }
}

bool hearing_hold(struct bench *bench, const struct question *question, struct hearing *hearing)
{
    *hearing = (struct hearing){.question = question, .root.keeps_pins = true};
    for (size_t i = 0; i < MOST_FIELDS && question->fields[i]; i++)
        if (format_leaves_open(bench->format, question->fields[i]))
            hearing->fields[hearing->field_count++] = question->fields[i];
    for (size_t i = 0; i < hearing->field_count; i++)
        bench->layout.of[hearing->fields[i]] = (struct answer){.standing = OPEN};
    arena_reset(&bench->scratch);
    for (size_t i = 0; i < DESKS; i++)
        arena_reset(&bench->desks[i].of_question);
    for (size_t first = 0; first < bench->sample_count && has_steps_left(bench, hearing->steps);
         first += DESKS)
        hear_pair(bench, hearing, first);
    const bool is_complete = has_steps_left(bench, hearing->steps);
    bench->spent += hearing->steps;
    return is_complete;
}

void bench_free(struct bench *bench)
{
    partner_stop(&bench->partner);
    arena_free(&bench->scratch);
    for (struct desk *desk = bench->desks; desk < bench->desks + DESKS; desk++) {
        arena_free(&desk->of_question);
        arena_free(&desk->of_scene);
        arena_free(&desk->of_trial);
    }
}
