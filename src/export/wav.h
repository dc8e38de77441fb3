/* 16-bit PCM as WAV. */
#ifndef EXPORT_WAV_H
#define EXPORT_WAV_H

#include "asset/asset.h"

/* A header of 44 bytes, the samples, which are still read on demand, and any loop and tags. */
const struct source *wav_wrap(struct arena *arena, const struct sound *sound);

#endif
