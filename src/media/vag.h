/* SPU ADPCM under a 48-byte header, loose or in a sound group. */
#ifndef MEDIA_VAG_H
#define MEDIA_VAG_H

#include "asset/adpcm.h"
#include "media/format.h"
#include "media/vag_sides.h"

enum { FRAME_CODES = 2, FLAG_REPEAT = 2, FLAG_LOOP_START = 4 };
/* Below this rate, a header with no magic is not taken for one. */
enum { VAG_LOWEST_RATE = 1000 };

/* What the flags of the frames say. */
struct vag_course {
    uint64_t played[2], longest; /* frames of ADPCM, of each side and of the longer */
    struct loop loop;
    bool is_streamed; /* the sound goes on past the end marks of its blocks */
};

bool vag_follow(const struct vag_sides *sides, struct vag_course *out, struct error *error);

/* As adpcm_decode_block() takes them. */
void vag_read_codes(const uint8_t *frame, int16_t codes[ADPCM_BLOCK_SAMPLES]);

/* Retail headers have twelve zeros where others have "VAGp". */
bool vag_has_header(struct span head);

/* A sample of a group, which is mono. `is_cut` tells whether the header declares more than there
 * is. */
bool vag_open(struct arena *arena, const struct source *source, struct sound *sound, bool *is_cut,
              struct error *error);

#endif
