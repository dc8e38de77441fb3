#include "repack/pictures/quantise.h"

#include "repack/pictures/colours.h"

enum { MOST_ROUNDS = 16 };

void word_set_put(struct word_set *set, size_t index, uint16_t word)
{
    set->words[index] = word;
    set->colours[index] = psx_colour(word, set->stp_alpha);
    set->count = max_size(set->count, index + 1);
}

/* Each new word is the one that is worst served. One that lacks only its STP bit, where that does
 * not show, comes after all others. Returns whether every colour is exact. */
static bool seed(struct arena *arena, const struct word_count *wanted, size_t count, size_t room,
                 struct word_set *set)
{
    uint32_t *distances = ARENA_NEW(arena, uint32_t, count);
    bool *is_there = ARENA_NEW(arena, bool, count);
    memset(distances, 0x7F, count * sizeof *distances);
    for (size_t known = 0;;) {
        uint64_t most = 0;
        size_t worst = 0;
        bool is_exact = true;
        for (size_t i = 0; i < count; i++) {
            const uint32_t colour = psx_colour(wanted[i].word, set->stp_alpha);
            for (size_t k = known; k < set->count; k++) {
                distances[i] =
                    (uint32_t)min_size(distances[i], colour_distance(colour, set->colours[k]));
                is_there[i] |= wanted[i].word == set->words[k];
            }
            /* A single clear texel still needs its entry. */
            const uint64_t weight = wanted[i].word ? wanted[i].count : UINT32_MAX;
            const uint64_t loss = distances[i] * weight + !is_there[i];
            is_exact &= !distances[i];
            worst = loss > most ? i : worst;
            most = loss > most ? loss : most;
        }
        known = set->count;
        if (!most || set->count == room)
            return is_exact;
        word_set_put(set, set->count, wanted[worst].word);
    }
}

/* One round of k-means. Returns whether a word has moved. */
static bool refine(const struct word_count *wanted, size_t count, size_t kept, struct word_set *set)
{
    struct colour_sum sums[MOST_ENTRIES] = {0};
    bool has_moved = false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t colour = psx_colour(wanted[i].word, set->stp_alpha);
        colour_add(&sums[colour_nearest(set->colours, set->count, colour, 0)], colour,
                   wanted[i].count);
    }
    for (size_t k = kept; k < set->count; k++) {
        if (!sums[k].weight)
            continue;
        const uint16_t word = psx_word(colour_mean(&sums[k], alpha_of(set->colours[k])),
                                       set->stp_alpha, set->words[k]);
        has_moved |= word != set->words[k];
        word_set_put(set, k, word);
    }
    return has_moved;
}

void quantise(struct arena *arena, const struct word_count *wanted, size_t count, size_t room,
              struct word_set *set)
{
    const size_t kept = set->count;
    if (seed(arena, wanted, count, room, set))
        return;
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!refine(wanted, count, kept, set))
            break;
}
