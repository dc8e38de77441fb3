/* A source, opened with libsndfile. */
#ifndef ARCHIVE_DISC_SOUND_FILE_H
#define ARCHIVE_DISC_SOUND_FILE_H

#include "archive/disc/libsndfile.h"
#include "base/source.h"

/* It must not move while it is open. */
struct sound_file {
    const struct source *source;
    SNDFILE *sound;
    SF_INFO info;
    sf_count_t at;
    struct error failure; /* of the source itself, which libsndfile takes for its end */
};

/* Close it even if this fails. */
bool sound_file_open(struct sound_file *file, const struct source *source);
void sound_file_close(struct sound_file *file);

/* Fails for a WAVE or AIFF file that is cut, which libsndfile takes for a shorter one. */
bool sound_file_check_whole(const struct source *source, const char *name, struct error *error);

#endif
