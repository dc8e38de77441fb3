/* Lays tracks out in one bin, each at its old address, and writes the cue sheet for it. */
#ifndef REPACK_DISC_SHEET_H
#define REPACK_DISC_SHEET_H

#include "repack/disc_sectors.h"

/* Whether a cue sheet and bin can hold all of the disc. */
bool disc_sheet_check(const struct surface *surface, const char *image_name, struct error *error);

/* Of a surface that has passed that check. */
void disc_sheet_write(struct arena *arena, const struct surface *surface,
                      const struct new_track *tracks, const char *image_name,
                      const struct source **image, const struct source **sheet);

#endif
