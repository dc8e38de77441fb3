/* Encodes MDEC frames, and lays them out with sound as an STR file. */
#ifndef WRITER_MOVIES_H
#define WRITER_MOVIES_H

#include "writer/bytes.h"

struct frame_design {
    int width, height, version, quantizer;
    bool only_escapes; /* no coefficient gets its short code */
};

/* From 0 to 255. Plane 0 is luma; 1 and 2 are Cb and Cr, which have half as many places each way.
 */
int scene_sample(int frame, int plane, int x, int y);

/* `levels` has 64 quantized coefficients for each block, in the order of the stream. */
struct bytes write_mdec_levels(struct frame_design design, const int *levels);
/* Of scene_sample(). */
struct bytes write_mdec_scene(struct frame_design design, int frame);

struct str_design {
    struct frame_design frame;
    int frame_count;
    double period;      /* sectors from one frame to the next */
    int stride, coding; /* of the sound. A stride of 0 is none. */
    int first_sound;    /* its sector */
    int slows_at;       /* from this frame on the period is doubled, unless it is 0 */
};

/* 2336-byte sectors. `frames` may be NULL, for those of scene_sample(). */
struct bytes write_str(struct str_design design, const struct bytes *frames);

#endif
