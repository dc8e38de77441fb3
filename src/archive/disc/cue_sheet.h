/* The text of a cue sheet. libcue takes neither lower case nor a first track other than 1. */
#ifndef ARCHIVE_DISC_CUE_SHEET_H
#define ARCHIVE_DISC_CUE_SHEET_H

#include "archive/disc/tracks.h"

struct cue_file {
    const char *name, *type;
    const struct error *problem; /* of its row */
};

/* Sectors from the start of a file. */
struct cue_time {
    const struct cue_file *file; /* NULL where the row is missing or bad */
    uint32_t sector;
};

struct cue_track {
    uint32_t number, sector_size;
    uint32_t unstored_gap; /* PREGAP, and the POSTGAP of the track before */
    uint8_t flags;
    bool is_audio;
    bool has_bad_index;          /* that may have been its INDEX 00 */
    const struct cue_file *file; /* of its TRACK row */
    struct cue_time gap, start;  /* INDEX 00 and 01 */
    const struct error *problem; /* the first bad row */
    struct tags tags;
};

struct cue_sheet {
    struct cue_file files[2 * MOST_TRACKS];
    struct cue_track tracks[MOST_TRACKS];
    uint32_t file_count, count;
    struct tags tags; /* of the disc */
};

/* Cuts `text` into the strings that the sheet points to. A bad row costs only its track. */
void cue_sheet_parse(struct arena *arena, char *text, struct cue_sheet *sheet);

/* Whether the text has a FILE row and then a TRACK row. */
bool cue_sheet_begins(char *text);

#endif
