/* A sound as 16-bit samples in memory, whatever file it came from. */
#ifndef REPACK_SOUND_PCM_H
#define REPACK_SOUND_PCM_H

#include "asset/asset.h"
#include "repack/edit.h"

struct pcm {
    int16_t *samples; /* the channels take turns */
    size_t frames;
    uint32_t rate, channels;
    struct loop loop;
    bool states_loop; /* the file has a `smpl` chunk, which may say that there is no loop */
    int format;       /* libsndfile's, of the file */
    size_t clipped;   /* samples that were past full scale */
};

static inline bool loop_equals(struct loop a, struct loop b)
{
    return a.start == b.start && a.end == b.end;
}

bool pcm_of_edit(struct arena *arena, struct edit file, struct pcm *out, struct error *error);

/* All but the samples, of a sound that is no RIFF file. */
struct pcm pcm_describe(const struct sound *sound);

/* Fails with CAUSE_EDIT for a stored RIFF file that does not read. */
bool pcm_of_sound(struct arena *arena, const struct sound *sound, struct pcm *out,
                  struct error *error);

/* Between mono and stereo. False for any other change, which is not made. */
bool pcm_set_channels(struct arena *arena, struct pcm *pcm, uint32_t channels);

/* The loop is dropped. */
bool pcm_set_rate(struct arena *arena, const char *name, struct pcm *pcm, uint32_t rate,
                  struct error *error);

#endif
