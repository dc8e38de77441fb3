/* Seeds and staging for the images of CloneCD, Alcohol, Nero and cdrdao. */
#ifndef FUZZ_TARGETS_RIPPERS_H
#define FUZZ_TARGETS_RIPPERS_H

#include "fuzz/targets.h"

/* A target's `variant`. */
enum ripper { RIPPER_CCD, RIPPER_MDS, RIPPER_NRG, RIPPER_TOC };

struct bytes seed_ripped(const struct target *target, int number);
int stage_ripped(const struct target *target, struct bytes input, struct stored_file *files);

#endif
