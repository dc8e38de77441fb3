/* Chooses the colours for the free entries of a palette. */
#ifndef REPACK_PICTURES_QUANTISE_H
#define REPACK_PICTURES_QUANTISE_H

#include "base/arena.h"
#include "base/span.h"

enum { MOST_ENTRIES = 256 };

struct word_count {
    uint16_t word;
    uint32_t count;
};

struct word_set {
    uint16_t words[MOST_ENTRIES];
    uint32_t colours[MOST_ENTRIES];
    size_t count;
    uint8_t stp_alpha;
};

void word_set_put(struct word_set *set, size_t index, uint16_t word);

/* Adds words until the set has `room`, or all that are wanted. Those it starts with stay. If the
 * wanted colours fit, each is there exactly. */
void quantise(struct arena *arena, const struct word_count *wanted, size_t count, size_t room,
              struct word_set *set);

#endif
