/* libarchive reading from a source, and the few such decoders that stay open between reads. */
#ifndef ARCHIVE_HOST_BUNDLE_DECODER_H
#define ARCHIVE_HOST_BUNDLE_DECODER_H

#include "archive/host/bundle_index.h"
#include "archive/host/libarchive.h"
#include "base/limits.h"
#include "base/source.h"

#include <pthread.h>

enum { DECODER_STEP = 64 << 10 };

struct decoder {
    struct archive *archive;
    enum decoder_kind kind;
    const struct source *file;
    const struct bundle_entry *entry;
    uint64_t start, at; /* in `file`: where libarchive's input begins, and its next byte */
    bool refuses_input;
    uint64_t refused_at;
    struct error input_error;
    size_t headers_read;
    /* The user's: which file comes out next, how much of it has, and the CRC of that. */
    size_t index;
    uint64_t produced;
    uint32_t crc;
    const void *owner;
    uint8_t input[DECODER_STEP], output[DECODER_STEP];
};

/* For the 7z or the member of a ZIP that has this entry. NULL stands for any entry of a 7z. */
struct decoder *decoder_open(const struct source *file, const struct bundle_entry *entry,
                             struct error *error);
void decoder_close(struct decoder *decoder);

/* Sets `entry` to NULL after the last. */
bool decoder_next(struct decoder *decoder, struct archive_entry **entry, struct error *error);

/* Goes forward to the entry of this number, unless it is there. */
bool decoder_go_to(struct decoder *decoder, size_t number, struct error *error);

/* Puts the entry's next `length` bytes in `output`. Only CAUSE_CRC leaves the decoder usable. */
bool decoder_read(struct decoder *decoder, size_t length, struct error *error);

bool bundle_fail_password(struct error *error);
bool bundle_fail_crc(struct error *error);

struct idle_decoders {
    pthread_mutex_t lock;
    struct decoder *items[LIMIT_IDLE_DECODERS]; /* oldest first */
    size_t count;
};

/* The one that was left for `owner`, unless it has had to make way. */
struct decoder *decoders_take(struct idle_decoders *idle, const void *owner);
void decoders_leave(struct idle_decoders *idle, const void *owner, struct decoder *decoder);

/* Call before opening a decoder, so that two large dictionaries are not held at once. */
void decoders_make_way(struct idle_decoders *idle, enum decoder_kind kind);

#endif
