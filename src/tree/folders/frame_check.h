/* frames.json: which frames of a video are black for a fault. It takes reading all of them. */
#ifndef TREE_FOLDERS_FRAME_CHECK_H
#define TREE_FOLDERS_FRAME_CHECK_H

#include "asset/video.h"
#include "base/buffer.h"

bool frame_check_append(struct buffer *out, const struct video *video, struct error *error);

#endif
