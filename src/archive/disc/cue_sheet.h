/* The text of a cue sheet. libcue takes neither lower case nor a first track other than 1. */
#ifndef ARCHIVE_DISC_CUE_SHEET_H
#define ARCHIVE_DISC_CUE_SHEET_H

#include "base/arena.h"
#include "base/span.h"

enum { CUE_MOST_TRACKS = 99 };

struct cue_track {
    uint32_t number, sector_size;
    bool is_audio;
    const char *file, *file_type; /* tracks of one FILE row share these pointers */
    /* Sectors from the start of the file: of what is stored for the track, and of INDEX 01. */
    uint32_t first_sector, start_sector;
    bool has_start;
};

struct cue_sheet {
    struct cue_track tracks[CUE_MOST_TRACKS];
    uint32_t count;
};

/* Cuts `text` into the strings that the sheet points to. */
bool cue_sheet_parse(char *text, struct cue_sheet *sheet, struct error *error);

/* Whether the text has a FILE row and then a TRACK row. */
bool cue_sheet_begins(char *text);

#endif
