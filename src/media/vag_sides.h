/* Finds the frames of each side of a loose VAG, which may be stereo. */
#ifndef MEDIA_VAG_SIDES_H
#define MEDIA_VAG_SIDES_H

#include "base/source.h"

enum { VAG_VERSION = 4, VAG_SIZE = 0xC, VAG_RATE = 0x10, VAG_HEADER_BYTES = 48 };
enum { FRAME_BYTES = 16, FRAME_FLAGS = 1, FLAG_LAST = 1, FLAGS_TERMINATOR = 7, LAST_FILTER = 4 };

struct vag_sides {
    const struct source *frames[2];
    uint32_t count;
    uint64_t start; /* of the frames, if there is one side */
    /* The sides take turns in blocks of this size, or 0. The first has `lead` bytes of header. */
    uint64_t block, lead;
    bool is_cut;
    uint64_t next_sound; /* the offset of another sound's header, or 0 */
};

/* `head` is the whole header of `source`. */
struct vag_sides vag_sides_mono(struct arena *arena, const struct source *source, struct span head);
bool vag_sides_find(struct arena *arena, const struct source *source, struct span head,
                    struct vag_sides *sides, struct error *error);

/* The offset in the file of a frame that the side has. */
uint64_t vag_sides_place(const struct vag_sides *sides, size_t side, uint64_t frame);

#endif
