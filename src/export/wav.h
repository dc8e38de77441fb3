/* 16-bit PCM as WAV. */
#ifndef EXPORT_WAV_H
#define EXPORT_WAV_H

#include "base/source.h"

/* A header joined to the samples, which are still read on demand. */
const struct source *wav_wrap(struct arena *arena, const struct source *pcm, uint32_t rate,
                              uint32_t channels);

#endif
