/* What WAV and AVI share: chunks, and the description of 16-bit PCM. */
#ifndef EXPORT_RIFF_H
#define EXPORT_RIFF_H

#include "base/arena.h"
#include "base/span.h"

enum { RIFF_CHUNK_HEADER = 8, RIFF_SAMPLE_BYTES = 2 };

/* Writes into zeroed room that the caller has measured. */
struct riff {
    uint8_t *data;
    size_t size;
};

struct riff riff_new(struct arena *arena, size_t room);

/* Without its NUL. */
void riff_put_text(struct riff *riff, const char *text);
void riff_put_words(struct riff *riff, const uint32_t *words, size_t count);
#define RIFF_PUT(riff, ...)                                                                        \
    riff_put_words(riff, (const uint32_t[]){__VA_ARGS__},                                          \
                   sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Starts a chunk, and returns where, for riff_end(). `type` is that of a list, or empty. */
size_t riff_begin(struct riff *riff, const char *name, const char *type);
/* Sets the size of the chunk, which has `elsewhere` bytes besides those that were put here. */
void riff_end(struct riff *riff, size_t start, uint64_t elsewhere);

void riff_put_pcm_format(struct riff *riff, const char *name, uint32_t rate, uint32_t channels);

#endif
