/* The forms in which discs are stored. Each is one file, and a row in the table of
 * containers. */
#ifndef ARCHIVE_DISC_WRAPPER_H
#define ARCHIVE_DISC_WRAPPER_H

#include "archive/disc/tracks.h"
#include "archive/placed.h"

/* The first and last bytes of a file, which are all that recognising it may read. */
struct ends {
    struct span head, tail;
};

enum { ENDS_HEAD_BYTES = 8192, ENDS_TAIL_BYTES = 64 };

struct wrapper {
    bool (*recognise)(struct arena *arena, struct ends ends);
    /* Fails where the whole disc is lost. What costs one track goes into that track's `problem`. */
    bool (*read_tracks)(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error);
    /* Adds the files beside it that it is made of, and reads none of them. NULL for a wrapper that
     * is one file. */
    bool (*find_parts)(struct arena *arena, const struct placed *image, struct members *parts,
                       struct error *error);
};

extern const struct wrapper cue_wrapper, chd_wrapper, ccd_wrapper, mds_wrapper, nrg_wrapper,
    toc_wrapper;

#endif
