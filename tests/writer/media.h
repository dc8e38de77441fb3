/* Writes sounds, movies and TIM pictures. */
#ifndef WRITER_MEDIA_H
#define WRITER_MEDIA_H

#include "writer/bytes.h"

/* 16-bit samples of a note with overtones that glides from one pitch to another. */
struct bytes make_tone(int rate, int samples, double from_hertz, double to_hertz);

struct bytes write_riff(struct bytes pcm, int rate);

/* With filter 0 and shift 0, so that a sample decodes to its own top four bits. */
struct bytes write_vag(struct bytes pcm, int rate, bool with_magic);
struct bytes write_vag_frames(struct bytes frames, int rate, bool with_magic);

/*
 * Two mono VAGs of one size as a stereo one, whose sides take turns in blocks. It has one "VAGi"
 * header, or each side keeps its own. Unless `is_padded`, the last two blocks are short.
 */
struct bytes write_stereo_vag(const struct bytes sides[2], size_t block, bool has_two_headers,
                              bool is_padded);

/* Sample i gets bank 3 and id 10 + i. */
struct bytes write_sound_group(const struct bytes *samples, int count, size_t alignment);

enum { XA_STEREO = 1, XA_HALF_RATE = 4, XA_8_BIT = 0x10 };

/* 2336-byte sectors. The audio is random codes under random filters and shifts. */
void put_xa_sector(struct bytes *out, struct rng *rng, int channel, int coding);
/* A whole frame of 16 by 16 grey pixels. */
void put_video_sector(struct bytes *out, int frame);

/* `clut` may be empty. Each row of `pixels` has `words` 16-bit words. */
struct bytes write_tim(int mode, struct bytes clut, struct bytes pixels, int words);

#endif
