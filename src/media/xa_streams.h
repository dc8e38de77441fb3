/* Sorts the audio sectors of a file into the streams that it interleaves. */
#ifndef MEDIA_XA_STREAMS_H
#define MEDIA_XA_STREAMS_H

#include "media/format.h"
#include "media/sectors.h"

struct audio_sector {
    uint32_t number;
    uint32_t keys[2]; /* the stream that each copy of its subheader names */
};

struct xa_stream {
    struct sectors sectors;
    uint8_t file, channel, coding;
    uint32_t *numbers; /* of its sectors */
    size_t count;
};

/* At least one copy in the subheader must say that it is audio. */
struct audio_sector xa_streams_describe(const uint8_t *subheader, uint32_t number);

/* The streams come in the order of their first sectors. */
struct xa_stream *xa_streams_sort(struct decode *decode, const struct sectors *sectors,
                                  const struct audio_sector *audio, size_t audio_count,
                                  size_t *stream_count);

#endif
