/* Edited WAVs, back into the sound group, VAG or XA file that they came from. */
#ifndef REPACK_SOUNDS_H
#define REPACK_SOUNDS_H

#include "asset/asset.h"
#include "repack/edit.h"

struct sound_edit {
    struct edit file;
    size_t index;  /* among the asset's sounds */
    bool is_exact; /* set if sound_differs() will find no difference afterwards */
};

/* By samples, rate and loop. Refuses what is no sound file. */
bool sound_differs(struct arena *scratch, const struct sound *sound, struct edit file,
                   bool *differs, struct error *error);

/* The resource that the edits bear on. */
struct sound_store {
    const char *format; /* its name in the table of formats */
    struct span stored;
    const struct asset *asset;
};

/* `out` gets the stored bytes with all the edits. No two are of the same sound. */
bool sounds_apply(struct arena *arena, const struct sound_store *store, struct sound_edit *edits,
                  size_t count, struct span *out, struct report *report, struct error *error);

#endif
