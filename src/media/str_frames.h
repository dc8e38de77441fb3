/* Gathers the video sectors of an STR file into frames. */
#ifndef MEDIA_STR_FRAMES_H
#define MEDIA_STR_FRAMES_H

#include "media/format.h"
#include "media/mdec.h"
#include "media/sectors.h"

enum { STR_PART_BYTES = SECTOR_DATA - STR_HEADER_BYTES };

/* The headers of one sector. */
struct str_sector {
    uint32_t number, frame, frame_bytes;
    uint16_t type, part, parts, width, height;
    uint16_t stream;              /* file and channel */
    struct mdec_header bitstream; /* in part 0 */
    bool is_video;
};

struct str_frame {
    uint32_t start;        /* its first sector */
    uint32_t place;        /* in the movie, counting frames that are missing */
    const uint32_t *parts; /* the sectors of its bitstream */
    uint32_t part_count;   /* 0 if it cannot be shown */
};

struct str_frames {
    struct str_frame *items;
    size_t count;
    uint32_t width, height, version;
    uint16_t stream;
};

/* Of a sector that starts with STR_MAGIC. */
struct str_sector str_describe(const struct sectors *sectors, const uint8_t *sector,
                               uint32_t number);

/* At least one sector must be video. Overwrites them. Fails if no frame can be shown. */
bool str_frames_gather(struct decode *decode, struct str_sector *sectors, size_t count,
                       struct str_frames *frames, struct error *error);

/* Of at least one value; the lower middle one if their count is even. Sorts them. */
uint32_t str_median(uint32_t *values, size_t count);

#endif
