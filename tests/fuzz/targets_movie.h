/* The targets for the sectors of a movie, and for the bitstream of one frame. */
#ifndef FUZZ_TARGETS_MOVIE_H
#define FUZZ_TARGETS_MOVIE_H

#include "fuzz/targets.h"

struct bytes seed_str(const struct target *target, int number);
struct bytes seed_mdec(const struct target *target, int number);
int stage_mdec(const struct target *target, struct bytes input, struct stored_file *files);

#endif
