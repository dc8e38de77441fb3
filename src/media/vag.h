/* SPU ADPCM under a 48-byte header, loose or in a sound group. */
#ifndef MEDIA_VAG_H
#define MEDIA_VAG_H

#include "media/format.h"
#include "media/vag_sides.h"

/* Retail headers have twelve zeros where others have "VAGp". */
bool vag_has_header(struct span head);

/* A sample of a group, which is mono. `is_cut` tells whether the header declares more than there
 * is. */
bool vag_open(struct arena *arena, const struct source *source, struct sound *sound, bool *is_cut,
              struct error *error);

#endif
