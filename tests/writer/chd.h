/* Writes CHD files of version 5. */
#ifndef WRITER_CHD_H
#define WRITER_CHD_H

#include "writer/bytes.h"

enum { CHD_FRAME_BYTES = 2448 };

struct chd_track {
    const char *type;
    size_t sector_size;
    struct bytes sectors; /* with any stored pregap first; audio is little-endian */
    int pregap, postgap;
    bool is_pregap_stored;
};

struct chd_design {
    /* Up to four tags, such as "cdlzcdfl". Hunks take them in turn; "----" stores its hunks as they
     * are. With none, the map is not compressed either. */
    const char *codecs;
    size_t hunk_frames;
    const char *tag; /* of each track's metadata, such as "CHT2" */
    bool has_subcode;
    struct bytes first_hunk; /* if not empty, what is stored for the first hunk */
};

struct bytes write_chd(const struct chd_track *tracks, int count, struct chd_design design);

/* One hunk, by the codec whose tag `codec` starts with. */
struct bytes pack_hunk(const char *codec, struct bytes frames);

/* Fields are written from the highest bit. All zero is empty. */
struct bit_stream {
    struct bytes bytes;
    size_t count;
};

void put_bits(struct bit_stream *out, size_t width, uint64_t value);

#endif
