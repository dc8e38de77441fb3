/* The CD sectors of an XA or STR file: how they are stored, and what each holds. */
#ifndef MEDIA_SECTORS_H
#define MEDIA_SECTORS_H

#include "archive/disc/sector.h"
#include "base/source.h"

enum { SUBHEADER_FILE, SUBHEADER_CHANNEL, SUBHEADER_SUBMODE, SUBHEADER_CODING, SUBHEADER_COPY };
enum { CODING_STEREO = 1, CODING_HALF_RATE = 4, CODING_8_BIT = 0x10 };
/* An audio sector is a row of sound groups. */
enum { GROUPS = 18, GROUP_BYTES = 128, GROUP_PARAMETERS = 4, GROUP_CODES = 16 };
/* A video sector starts with a header, and holds one part of a frame. */
enum { STR_MAGIC = 0x0160, STR_TYPE = 2, STR_PART = 4, STR_PARTS = 6, STR_HEADER_BYTES = 32 };
/* Windows copies a Form 2 file as raw sectors under a RIFF header. */
enum { CDXA_HEADER = 44 };
/* As many as are read at once. */
enum { BATCH_SECTORS = 16 };

struct sectors {
    const struct source *source;
    uint32_t start, size;
};

enum sector_content {
    CONTENT_OTHER,
    CONTENT_VIDEO,
    CONTENT_CUSTOM_VIDEO, /* under a type of the game's own */
    CONTENT_AUDIO,
    CONTENT_LOST_AUDIO, /* sound groups under a subheader that is spoiled in both copies */
};

/*
 * Finds the size of a sector, which is left 0 if no sound or video is found. `head` is the start of
 * the source. With `looks_further`, a bounded sample of later sectors is read too.
 */
bool sectors_find(const struct source *source, struct span head, bool looks_further,
                  struct sectors *sectors, bool *has_video, struct error *error);

uint64_t sectors_count(const struct sectors *sectors);
bool sectors_read(const struct sectors *sectors, uint64_t first, size_t count, uint8_t *out,
                  struct error *error);

/* NULL for 2048-byte sectors, which have none. */
const uint8_t *sectors_subheader(const struct sectors *sectors, const uint8_t *sector);
const uint8_t *sectors_payload(const struct sectors *sectors, const uint8_t *sector);
enum sector_content sectors_content(const struct sectors *sectors, const uint8_t *sector);

/* Of one of the two copies in a subheader. */
bool subheader_says_audio(const uint8_t *copy);

static inline bool has_cdxa_header(struct span head)
{
    return span_matches(head, 0, "RIFF", 4) && span_matches(head, 8, "CDXA", 4);
}

static inline bool content_is_video(enum sector_content content)
{
    return content == CONTENT_VIDEO || content == CONTENT_CUSTOM_VIDEO;
}

#endif
