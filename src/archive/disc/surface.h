/* A disc's tracks by address, all in one form, whichever wrapper they came from. */
#ifndef ARCHIVE_DISC_SURFACE_H
#define ARCHIVE_DISC_SURFACE_H

#include "archive/disc/sector_form.h"
#include "archive/disc/tracks.h"

struct laid_track {
    struct track track;        /* its sources have no subchannels, and little-endian samples */
    struct sector_form form;   /* of `bytes` */
    const struct source *data; /* 2048 bytes a sector; NULL for music, or with no `bytes` */
    uint32_t sectors;          /* that are there */
};

struct surface {
    struct laid_track *items;
    uint32_t count;
    const char *name; /* of the image, for messages */
    bool has_table;   /* else all of a lone image counts as one data track */
};

/* Adds a track after the others. Fails only on a transient error. */
bool surface_add(struct arena *arena, struct surface *surface, const struct track *track,
                 struct error *error);

/* What a raw sector's header says, or ADDRESS_UNKNOWN. */
uint32_t surface_stated_address(struct span header);

/* The last track that starts at or before this sector, or whose gap holds it. NULL if none. */
const struct laid_track *surface_track_at(const struct surface *surface, uint64_t address);

#endif
