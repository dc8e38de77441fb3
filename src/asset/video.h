/* Moving pictures at a steady rate, and their sound. */
#ifndef ASSET_VIDEO_H
#define ASSET_VIDEO_H

#include "base/source.h"

enum frame_state { FRAME_GOOD, FRAME_MISSING, FRAME_DAMAGED };

struct video {
    /* One frame after another: planes of Y, Cb and Cr as in BT.601, where black is 16 and white
     * 235. Cb and Cr have half the width and half the height. */
    struct source frames;
    /* Reads a frame's bitstream to learn whether it is shown, or is replaced by black. */
    bool (*check)(const struct video *video, uint32_t frame, enum frame_state *state,
                  struct error *error);
    uint32_t width, height; /* both even */
    uint32_t frame_count;
    uint32_t rate, scale; /* `rate` frames take `scale` seconds */
    bool is_rate_assumed;
    uint32_t version; /* of the bitstream */

    const struct source *pcm; /* 16-bit, starting with the first frame; or NULL */
    uint32_t sample_rate, channels;
    uint32_t pcm_unit; /* the bytes that are decoded at a time */
};

static inline uint32_t video_frame_bytes(const struct video *video)
{
    return video->width * video->height / 2 * 3;
}

#endif
