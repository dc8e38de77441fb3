/* The targets for CHD and ECM. */
#ifndef FUZZ_TARGETS_CHD_H
#define FUZZ_TARGETS_CHD_H

#include "fuzz/targets.h"

struct bytes seed_chd(const struct target *target, int number);
struct bytes seed_ecm(const struct target *target, int number);

/* A byte that picks the codec, then one hunk, whose length no CRC of the map holds still. */
struct bytes seed_chd_hunk(const struct target *target, int number);
int stage_chd_hunk(const struct target *target, struct bytes input, struct stored_file *files);

#endif
