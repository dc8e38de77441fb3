#include "archive/disc/music_file.h"

#include "archive/disc/sound_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 44100, CHANNELS = 2, FRAME_BYTES = 4, BATCH_FRAMES = 4096 };
enum { DECODER_BYTES = 640 << 10 }; /* libsndfile's buffers for FLAC */

struct music_file {
    struct source source;
    const struct source *file;
    const char *name;
    struct cache *cache;
    struct cache_slot slot;
    pthread_mutex_t lock; /* a decoder has one position */
};

/* Held in the cache, so that a folder of many discs keeps no decoder for each track. */
struct decoder {
    struct cache_value value;
    struct sound_file file;
    sf_count_t next_frame;
};

bool music_file_has_magic(struct span head)
{
    return span_matches(head, 0, "fLaC", 4) ||
           (span_matches(head, 0, "RIFF", 4) && span_matches(head, 8, "WAVE", 4)) ||
           (span_matches(head, 0, "FORM", 4) && span_matches(head, 8, "AIF", 3));
}

static void destroy_decoder(struct cache_value *value)
{
    struct decoder *decoder = (struct decoder *)value;
    sound_file_close(&decoder->file);
    free(decoder);
}

static bool fail_as(const struct decoder *decoder, struct error *error)
{
    if (decoder->file.failure.cause)
        *error = decoder->file.failure;
    return false;
}

static struct cache_value *make_decoder(void *context, struct error *error)
{
    const struct music_file *music = context;
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        fail_memory(error);
        return NULL;
    }
    decoder->value = (struct cache_value){DECODER_BYTES, destroy_decoder};
    if (sound_file_open(&decoder->file, music->file))
        return &decoder->value;
    fail(error, CAUSE_VERSION,
         "\"%s\" does not read as WAVE, AIFF or FLAC; convert it to one of those", music->name);
    fail_as(decoder, error);
    destroy_decoder(&decoder->value);
    return NULL;
}

static bool decode(struct decoder *decoder, uint64_t at, uint8_t *out, size_t length)
{
    short samples[BATCH_FRAMES * CHANNELS];
    const sf_count_t first = (sf_count_t)(at / FRAME_BYTES);
    if (first != decoder->next_frame &&
        libsndfile.sf_seek(decoder->file.sound, first, SEEK_SET) != first)
        return false;
    decoder->next_frame = first;
    for (size_t passed = at % FRAME_BYTES; length; passed = 0) {
        const size_t frames = min_size((passed + length - 1) / FRAME_BYTES + 1, BATCH_FRAMES);
        if (libsndfile.sf_readf_short(decoder->file.sound, samples, (sf_count_t)frames) !=
                (sf_count_t)frames ||
            libsndfile.sf_error(decoder->file.sound))
            return false;
        decoder->next_frame += (sf_count_t)frames;
        for (size_t i = 0; i < frames * CHANNELS; i++)
            samples[i] = (short)htole16((uint16_t)samples[i]);
        const size_t part = min_size(frames * FRAME_BYTES - passed, length);
        out = mempcpy(out, (const uint8_t *)samples + passed, part);
        length -= part;
    }
    return !decoder->file.failure.cause;
}

static bool read_music(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    /* Only the slot and the lock change. */
    struct music_file *music = (struct music_file *)source;
    pthread_mutex_lock(&music->lock);
    struct decoder *decoder =
        (struct decoder *)cache_acquire(music->cache, &music->slot, make_decoder, music, error);
    const bool done = decoder && decode(decoder, at, out, length);
    if (done) {
        cache_release(music->cache, &music->slot);
    } else if (decoder) {
        fail(error, CAUSE_MALFORMED, "\"%s\" is damaged or cut short near second %" PRIu64,
             music->name, at / FRAME_BYTES / RATE);
        fail_as(decoder, error);
        /* Its position is lost. */
        cache_discard(music->cache, &music->slot);
    }
    pthread_mutex_unlock(&music->lock);
    return done;
}

static void forget_decoder(void *context)
{
    struct music_file *music = context;
    cache_forget(music->cache, &music->slot);
}

bool music_file_open(struct arena *arena, struct cache *cache, const struct member *part,
                     const struct source **samples, struct error *error)
{
    struct music_file *music = ARENA_NEW(arena, struct music_file, 1);
    *music = (struct music_file){{.read = read_music},     part->file, part->name, cache, {0},
                                 PTHREAD_MUTEX_INITIALIZER};
    arena_on_free(arena, forget_decoder, music);
    const struct decoder *decoder =
        (const struct decoder *)cache_acquire(cache, &music->slot, make_decoder, music, error);
    if (!decoder)
        return false;
    const SF_INFO info = decoder->file.info;
    cache_release(cache, &music->slot);
    if ((info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_PCM_16 || info.samplerate != RATE ||
        info.channels != CHANNELS)
        return fail(error, CAUSE_VERSION,
                    "\"%s\" is not lossless 16-bit stereo at 44.1 kHz, so it is not the disc's "
                    "track; play that file itself",
                    part->name);
    if (info.frames < 0 || info.frames > INT32_MAX)
        return fail(error, CAUSE_MALFORMED, "\"%s\" does not state its length; encode it again",
                    part->name);
    music->source.size = (uint64_t)info.frames * FRAME_BYTES;
    *samples = &music->source;
    return sound_file_check_whole(part->file, part->name, error);
}
