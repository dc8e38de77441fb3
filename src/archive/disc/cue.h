/* A cue sheet: which stretch of which file is each track of a disc. */
#ifndef ARCHIVE_DISC_CUE_H
#define ARCHIVE_DISC_CUE_H

#include "archive/catalog.h"

/* Whether a file that starts with these bytes reads as a cue sheet. */
bool cue_is_sheet(struct arena *arena, struct span head);

/* The files of the first data track, and the audio tracks under cd_audio. */
bool cue_open(struct arena *arena, const struct source *sheet_source, const struct catalog *beside,
              const struct catalog **root, struct error *error);

/* Adds the bins that are there to `parts`, and reads none of them. */
bool cue_find_parts(struct arena *arena, const struct source *sheet_source,
                    const struct catalog *beside, struct members *parts, struct error *error);

#endif
