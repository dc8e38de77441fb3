/* One edited sound, into each form that sounds are stored in. */
#ifndef REPACK_SOUND_WRITERS_H
#define REPACK_SOUND_WRITERS_H

#include "repack/sound_pcm.h"

struct sound_job {
    struct arena *scratch; /* is emptied after each sound */
    struct edit file;
    const struct sound *old;
    struct pcm pcm;  /* with the old sound's channels, and a loop that lies within it */
    bool is_adapted; /* so it is no longer just what the file holds */
    bool is_exact;   /* the result decodes to `pcm` */
    struct report *report;
};

/* `old_format` is libsndfile's. */
bool sound_write_riff(struct sound_job *job, int old_format, struct span *out, struct error *error);

bool sound_write_vag(struct sound_job *job, struct span stored, bool is_loose, struct span *out,
                     struct error *error);

/* Changes the stream's sectors in `file`, a copy of the stored bytes. */
bool sound_write_xa(struct sound_job *job, uint8_t *file, struct error *error);

#endif
