/* The text of a CloneCD sheet, as what it says of each track and session. */
#ifndef ARCHIVE_DISC_CCD_SHEET_H
#define ARCHIVE_DISC_CCD_SHEET_H

#include "archive/disc/tracks.h"

/* What a number below is where its row is missing, or cannot be read. */
enum { CCD_ABSENT = -1, CCD_FAULTY = -2 };

struct ccd_track {
    bool is_listed;
    int32_t session, control, address; /* from [Entry N] */
    int32_t time_address;              /* the address again, as a time */
    int32_t mode, index0, index1;      /* from [TRACK N], which version 2 lacks */
};

/* Tracks and sessions are at their numbers. */
struct ccd_sheet {
    struct ccd_track tracks[MOST_TRACKS + 1];
    int32_t lead_outs[MOST_TRACKS + 1];
    bool is_scrambled;
};

/* Both change the text. */
bool ccd_sheet_begins(char *text);
void ccd_sheet_parse(char *text, struct ccd_sheet *sheet);

#endif
