/* When each frame and each sector of sound is due. An STR states no rate: it plays as it is read.
 */
#ifndef MEDIA_STR_TIMING_H
#define MEDIA_STR_TIMING_H

#include "media/str_frames.h"

/* In a schedule: black or silence where nothing is due, and black for a frame that is lost. */
#define STR_NOTHING UINT32_MAX
#define STR_MISSING (UINT32_MAX - 1)

struct str_sound {
    const uint32_t *sectors;
    size_t count; /* 0 for a silent movie */
    double sectors_a_second;
};

struct str_schedule {
    uint32_t *items; /* which stored frame or sector plays at each step */
    size_t count;
};

struct str_timing {
    struct str_schedule picture, sound;
    uint32_t rate, scale; /* as in struct video */
    bool is_assumed;
};

struct str_timing str_timing_find(struct decode *decode, const struct str_frames *frames,
                                  const struct str_sound *sound);

#endif
