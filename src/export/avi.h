/* A video as an OpenDML AVI file of uncompressed frames and PCM. */
#ifndef EXPORT_AVI_H
#define EXPORT_AVI_H

#include "asset/video.h"

/* Only the headers and indexes are made here. Frames and samples are read on demand. */
const struct source *avi_wrap(struct arena *arena, const struct video *video);

#endif
