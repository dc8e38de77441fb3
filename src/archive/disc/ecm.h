/* ECM: a disc image from which the sync bytes and the error codes of its sectors were left out. */
#ifndef ARCHIVE_DISC_ECM_H
#define ARCHIVE_DISC_ECM_H

#include "archive/placed.h"

bool ecm_has_magic(struct span head);

/* The image as it was before packing. It lasts as long as the arena. */
bool ecm_open(struct arena *arena, const struct placed *packed, const struct source **unpacked,
              struct error *error);

#endif
