/* The frames and the sound of an STR file as a video that is decoded on demand. */
#ifndef MEDIA_STR_VIDEO_H
#define MEDIA_STR_VIDEO_H

#include "media/str_frames.h"
#include "media/xa_streams.h"

/* Sets the asset's video, or reports why not. The asset has a sound for each of `streams`. */
void str_video_add(struct decode *decode, const struct sectors *sectors, struct str_sector *found,
                   size_t count, const struct xa_stream *streams);

#endif
