/* The table of a disc's tracks. Every wrapper fills one, and disc.h turns it into a folder. */
#ifndef ARCHIVE_DISC_TRACKS_H
#define ARCHIVE_DISC_TRACKS_H

#include "archive/catalog.h"

enum { MOST_TRACKS = 99 };

/* As in the control bits of a disc's table of contents. */
enum { TRACK_EMPHASIS = 1, TRACK_MAY_BE_COPIED = 2, TRACK_FOUR_CHANNELS = 8 };

#define ADDRESS_UNKNOWN UINT32_MAX

struct track {
    uint32_t number;
    uint8_t flags;
    bool is_audio;
    bool is_big_endian;   /* of its samples */
    bool has_subchannels; /* in its sectors or apart */
    /* From one stored sector to the next: 2048, 2336 or 2352, or that with subchannels after it. */
    uint32_t sector_size;
    /* The sector of the disc at which INDEX 01 lies, where track 1 starts at 0. If it is unknown,
     * the headers of raw sectors tell, or else the track follows the one before after `gap`. */
    uint32_t address;
    uint32_t gap; /* sectors between the end of the track before and INDEX 01, stored or not */
    /* From INDEX 01 to where the next track's gap starts. NULL if none of it is there. */
    const struct source *bytes;
    const struct source *stored_gap; /* the last sectors of the gap, or NULL if none is stored */
    const struct error *problem;     /* why `bytes` is NULL or short */
    const struct tags *tags;         /* or NULL */
};

/* In the order of the disc. */
struct tracks {
    const char *data_name; /* of the file with the first data track, if that is not the wrapper */
    struct track items[MOST_TRACKS];
    uint32_t count;
};

/* With 2352-byte sectors and an unknown address. Abandons the job past MOST_TRACKS. */
struct track *tracks_add(struct arena *arena, struct tracks *tracks, uint32_t number);

void track_set_problem(struct arena *arena, struct track *track, const struct error *problem);

/* Sets `bytes` to as much of that range of the file as there is, and `problem` if that is not all.
 */
void track_set_range(struct arena *arena, struct track *track, const struct source *file,
                     const char *file_name, uint64_t start, uint64_t length);

/* Sets `stored_gap` to that many sectors before `start`, if the file has them. */
void track_set_gap(struct arena *arena, struct track *track, const struct source *file,
                   uint64_t start, uint64_t sectors);

#endif
