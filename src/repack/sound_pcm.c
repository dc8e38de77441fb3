#include "repack/sound_pcm.h"

#include "archive/disc/sound_file.h"
#include "base/limits.h"
#include "media/riff_loop.h"

#include <math.h>
#include <samplerate.h>

enum { BATCH_SAMPLES = 8192 };
#define FULL_SCALE 32768.0F

/* Returns how many were clipped. */
static size_t quantise(const float *values, size_t count, int16_t *out)
{
    size_t clipped = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = isnan(values[i]) ? 0 : values[i] * FULL_SCALE;
        clipped += fabsf(value) > FULL_SCALE;
        out[i] = (int16_t)(value >= INT16_MAX   ? INT16_MAX
                           : value <= INT16_MIN ? INT16_MIN
                                                : lrintf(value));
    }
    return clipped;
}

static void close_file(void *file)
{
    sound_file_close(file);
}

static bool read_samples(SNDFILE *sound, struct pcm *pcm)
{
    const size_t total = pcm->frames * pcm->channels;
    const size_t step = (size_t)BATCH_SAMPLES / pcm->channels * pcm->channels;
    float values[BATCH_SAMPLES];
    for (size_t at = 0; at < total; at += step) {
        const size_t count = min_size(step, total - at);
        if (libsndfile.sf_read_float(sound, values, (sf_count_t)count) != (sf_count_t)count)
            return false;
        pcm->clipped += quantise(values, count, pcm->samples + at);
    }
    return true;
}

static bool read_file(struct arena *arena, const struct source *source, const char *name,
                      struct pcm *out, struct error *error)
{
    static const SF_CHUNK_INFO sampler = {.id = "smpl", .id_size = 4};
    struct sound_file *file = ARENA_NEW(arena, struct sound_file, 1);
    arena_on_free(arena, close_file, file);
    if (!sound_file_open(file, source))
        return file->failure.cause
                   ? fail(error, file->failure.cause, "%s", file->failure.text)
                   : fail(error, CAUSE_EDIT, "%s does not read as a WAV file", name);
    const SF_INFO info = file->info;
    if (info.frames < 0 || info.frames > LIMIT_UNPACKED_BYTES / info.channels)
        return fail(error, CAUSE_EDIT, "%s is past the limit of %d samples", name,
                    LIMIT_UNPACKED_BYTES);
    *out = (struct pcm){
        .samples = ARENA_NEW(arena, int16_t, (size_t)(info.frames * info.channels)),
        .frames = (size_t)info.frames,
        .rate = (uint32_t)info.samplerate,
        .channels = (uint32_t)info.channels,
        .states_loop = libsndfile.sf_get_chunk_iterator(file->sound, &sampler) != NULL,
        .format = info.format,
    };
    if (!read_samples(file->sound, out))
        return fail(error, CAUSE_EDIT, "%s is damaged or cut short", name);
    sound_file_close(file);
    return riff_find_loop(source, &out->loop, error);
}

bool pcm_of_edit(struct arena *arena, struct edit file, struct pcm *out, struct error *error)
{
    const struct source *source = source_of_span(arena, file.bytes);
    if (sound_file_check_whole(source, file.name, error))
        return read_file(arena, source, file.name, out, error);
    error->cause = CAUSE_EDIT;
    return false;
}

struct pcm pcm_describe(const struct sound *sound)
{
    return (struct pcm){.frames = (size_t)sound->data->size / 2 / sound->channels,
                        .rate = sound->rate,
                        .channels = sound->channels,
                        .loop = sound->loop};
}

bool pcm_of_sound(struct arena *arena, const struct sound *sound, struct pcm *out,
                  struct error *error)
{
    const size_t size = (size_t)sound->data->size;
    struct span bytes;
    if (sound->is_riff)
        return source_load(arena, sound->data, 0, size, &bytes, error) &&
               read_file(arena, source_of_span(arena, bytes), "the stored sound", out, error);
    *out = pcm_describe(sound);
    out->samples = ARENA_NEW(arena, int16_t, size / 2);
    if (!source_read(sound->data, 0, out->samples, size, error))
        return false;
    for (size_t i = 0; i < size / 2; i++)
        out->samples[i] = (int16_t)le16toh((uint16_t)out->samples[i]);
    return true;
}

bool pcm_set_channels(struct arena *arena, struct pcm *pcm, uint32_t channels)
{
    if (pcm->channels == channels)
        return true;
    if (pcm->channels > 2 || channels > 2)
        return false;
    const int16_t *old = pcm->samples;
    if (channels == 2)
        pcm->samples = ARENA_NEW(arena, int16_t, 2 * pcm->frames);
    for (size_t i = 0; i < pcm->frames; i++) {
        if (channels == 2)
            pcm->samples[2 * i] = pcm->samples[2 * i + 1] = old[i];
        else
            pcm->samples[i] = (int16_t)((old[2 * i] + old[2 * i + 1]) / 2);
    }
    pcm->channels = channels;
    return true;
}

/* Silence follows the sound, so that the filter gives up its last samples. */
static int resample(SRC_STATE *state, const struct pcm *from, struct pcm *to)
{
    const size_t channels = from->channels;
    const size_t batch = BATCH_SAMPLES / channels;
    float in[BATCH_SAMPLES], out[BATCH_SAMPLES];
    for (size_t used = 0, made = 0; made < to->frames;) {
        for (size_t i = 0, at = used * channels; i < BATCH_SAMPLES; i++, at++)
            in[i] = at < from->frames * channels ? (float)from->samples[at] / FULL_SCALE : 0;
        SRC_DATA data = {.data_in = in,
                         .data_out = out,
                         .input_frames = (long)batch,
                         .output_frames = (long)min_size(batch, to->frames - made),
                         .src_ratio = (double)to->rate / from->rate};
        const int failure = src_process(state, &data);
        if (failure)
            return failure;
        quantise(out, (size_t)data.output_frames_gen * channels, to->samples + made * channels);
        used += (size_t)data.input_frames_used;
        made += (size_t)data.output_frames_gen;
    }
    return 0;
}

bool pcm_set_rate(struct arena *arena, const char *name, struct pcm *pcm, uint32_t rate,
                  struct error *error)
{
    const struct pcm from = *pcm;
    pcm->frames = (size_t)((uint64_t)from.frames * rate / from.rate);
    pcm->samples = ARENA_NEW(arena, int16_t, pcm->frames * pcm->channels);
    pcm->rate = rate;
    pcm->loop = (struct loop){0};
    int failure = 0;
    SRC_STATE *state = src_new(SRC_SINC_MEDIUM_QUALITY, (int)pcm->channels, &failure);
    if (!state)
        return fail_memory(error);
    failure = resample(state, &from, pcm);
    src_delete(state);
    return !failure || fail(error, CAUSE_EDIT, "%s cannot be converted to %u Hz: %s", name, rate,
                            src_strerror(failure));
}
