#include "export/riff.h"

enum { FORMAT_PCM = 1 };

struct riff riff_new(struct arena *arena, size_t room)
{
    return (struct riff){ARENA_NEW(arena, uint8_t, room), 0};
}

void riff_put_text(struct riff *riff, const char *text)
{
    for (; *text; text++)
        riff->data[riff->size++] = (uint8_t)*text;
}

void riff_put_words(struct riff *riff, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++, riff->size += 4)
        store_u32(riff->data + riff->size, words[i]);
}

size_t riff_begin(struct riff *riff, const char *name, const char *type)
{
    const size_t start = riff->size;
    riff_put_text(riff, name);
    RIFF_PUT(riff, 0);
    riff_put_text(riff, type);
    return start;
}

void riff_end(struct riff *riff, size_t start, uint64_t elsewhere)
{
    store_u32(riff->data + start + 4,
              (uint32_t)(riff->size - start - RIFF_CHUNK_HEADER + elsewhere));
    riff->size += riff->size % 2;
}

void riff_put_pcm_format(struct riff *riff, const char *name, uint32_t rate, uint32_t channels)
{
    const uint32_t frame_bytes = channels * RIFF_SAMPLE_BYTES;
    const size_t start = riff_begin(riff, name, "");
    RIFF_PUT(riff, FORMAT_PCM | channels << 16, rate, rate * frame_bytes,
             frame_bytes | 8 * RIFF_SAMPLE_BYTES << 16);
    riff_end(riff, start, 0);
}
