#include "asset/adpcm.h"

#include <pthread.h>

struct checkpoint {
    struct adpcm_history channels[2];
};

struct progress {
    pthread_mutex_t lock;
    uint64_t known; /* checkpoints so far; the first is silence */
    struct checkpoint *checkpoints;
    size_t unit_size;
    adpcm_unit_decoder *decode;
    const void *context;
};

struct stream {
    struct source source;
    struct progress *progress;
};

void adpcm_decode_block(struct adpcm_history *history, uint8_t parameters,
                        const int16_t codes[ADPCM_BLOCK_SAMPLES], uint8_t *out, size_t step)
{
    const uint32_t filter = parameters >> 4;
    const int32_t shift = (parameters & 15) > 12 ? 9 : parameters & 15;
    int32_t last = history->last;
    int32_t before_last = history->before_last;
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
        const int32_t sample = (codes[i] >> shift) + adpcm_predict(filter, last, before_last);
        before_last = last;
        last = adpcm_clamp(sample);
        store_u16(out + i * step, (uint32_t)last);
    }
    *history = (struct adpcm_history){(int16_t)last, (int16_t)before_last};
}

static bool make_unit(void *context, uint64_t index, uint8_t *unit, struct error *error)
{
    struct progress *progress = context;
    pthread_mutex_lock(&progress->lock);
    if (index + 1 < progress->known) {
        struct checkpoint start = progress->checkpoints[index];
        pthread_mutex_unlock(&progress->lock);
        return progress->decode(progress->context, index, start.channels, unit, error);
    }
    /* New ground is covered under the lock, so that readers who seek ahead share the work. */
    bool done = true;
    while (done && progress->known <= index + 1) {
        struct checkpoint next = progress->checkpoints[progress->known - 1];
        done = progress->decode(progress->context, progress->known - 1, next.channels, unit, error);
        if (done)
            progress->checkpoints[progress->known++] = next;
    }
    pthread_mutex_unlock(&progress->lock);
    return done;
}

static bool read_stream(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    struct progress *progress = ((const struct stream *)source)->progress;
    uint8_t unit[ADPCM_LARGEST_UNIT];
    return source_read_units(make_unit, progress, unit, progress->unit_size, at, out, length,
                             error);
}

const struct source *adpcm_stream(struct arena *arena, uint64_t size, size_t unit_size,
                                  adpcm_unit_decoder *decode, const void *context)
{
    struct stream *stream = ARENA_NEW(arena, struct stream, 1);
    stream->source = (struct source){.size = size, .read = read_stream};
    stream->progress = ARENA_NEW(arena, struct progress, 1);
    *stream->progress = (struct progress){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .known = 1,
        .checkpoints = ARENA_NEW(arena, struct checkpoint, (size_t)(size / unit_size) + 2),
        .unit_size = unit_size,
        .decode = decode,
        .context = context,
    };
    return &stream->source;
}
