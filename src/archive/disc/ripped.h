/* What the readers of cue, CCD, MDS, NRG and TOC images share. */
#ifndef ARCHIVE_DISC_RIPPED_H
#define ARCHIVE_DISC_RIPPED_H

#include "archive/disc/sector.h"
#include "archive/disc/tracks.h"

enum { RIPPED_PREGAP = 150 }; /* sectors before the first track of a session */

static inline uint32_t ripped_sectors(uint32_t minutes, uint32_t seconds, uint32_t frames)
{
    return (minutes * 60 + seconds) * SECTORS_A_SECOND + frames;
}

static inline uint32_t ripped_from_bcd(uint8_t byte)
{
    return (byte >> 4) * 10U + (byte & 15U);
}

/* Whether text would start with one of these letters. It spares decoding every other file. */
bool ripped_text_starts_with(struct span head, const char *letters);

/* Keeps the first problem of a track. */
void ripped_spoil(struct arena *arena, struct track *track, enum cause cause, const char *format,
                  ...) PRINTF_LIKE(4, 5);

/* Sets the track's sector size, or else its problem. */
bool ripped_set_sector_size(struct arena *arena, struct track *track, uint32_t size);

/* A binary table of tracks, from `at` to the end of the file, within LIMIT_TEXT_BYTES. */
bool ripped_load_table(struct arena *arena, const struct source *file, uint64_t at,
                       struct span *table, struct error *error);

const struct source *ripped_zeros(struct arena *arena, uint64_t length);

/* Does nothing for a part that was not found. */
void ripped_add_part(struct arena *arena, struct members *parts, const struct member *part);

#endif
