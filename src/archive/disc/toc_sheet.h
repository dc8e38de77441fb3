/* The text of a cdrdao sheet, as the pieces that each track is strung from. */
#ifndef ARCHIVE_DISC_TOC_SHEET_H
#define ARCHIVE_DISC_TOC_SHEET_H

#include "archive/disc/tracks.h"

/* Part of a file, or zeros. All figures are bytes. */
struct toc_piece {
    bool is_zeros, is_swapped;
    uint32_t file;    /* among the sheet's */
    uint64_t skipped; /* at the start of the file */
    uint64_t start;   /* after those */
    uint64_t length;  /* in a file, 0 for all the rest */
};

struct toc_track {
    bool is_audio;
    uint32_t sector_size;
    uint32_t first_piece, piece_count;
    uint32_t gap_sectors, gap_pieces; /* the gap is given in one or the other */
    uint32_t faulty_line;             /* the first that cannot be read, or 0 */
};

struct toc_sheet {
    struct toc_track tracks[MOST_TRACKS];
    struct toc_piece *pieces;
    const char **files; /* each once */
    uint32_t track_count, piece_count, file_count;
};

/* `is_cut` says that the file goes on after the text. */
bool toc_sheet_begins(struct arena *arena, const char *text, bool is_cut);

/* Into a sheet that is all zero. */
void toc_sheet_parse(struct arena *arena, const char *text, struct toc_sheet *sheet);

#endif
