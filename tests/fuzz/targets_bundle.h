/* The seeds of the targets "zip" and "7z". */
#ifndef FUZZ_TARGETS_BUNDLE_H
#define FUZZ_TARGETS_BUNDLE_H

#include "fuzz/targets.h"

struct bytes seed_zip(const struct target *target, int number);
struct bytes seed_7z(const struct target *target, int number);

#endif
