/* A PC sound: the user's own file where the game's was like it. */
#include "export/wav.h"
#include "repack/sound_writers.h"

#include <sndfile.h>

enum { RIFF_SIZE = 4, RIFF_HEADER = 8, RETAIL_OVERSHOOT = 4 };
enum { WAV_BYTE_RATE = 28, WAV_FRAME_BYTES = 32, WAV_BITS = 34, WAV_DATA_SIZE = 40 };

/* 0 for what is not plain PCM. */
static uint32_t width_of(int format)
{
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8:
        return 1;
    case SF_FORMAT_PCM_16:
        return 2;
    case SF_FORMAT_PCM_24:
        return 3;
    case SF_FORMAT_PCM_32:
        return 4;
    default:
        return 0;
    }
}

/* A writer to a pipe leaves sizes that the game would believe. */
static bool has_true_size(struct span file)
{
    const uint64_t size = RIFF_HEADER + (uint64_t)span_u32(file, RIFF_SIZE);
    return span_matches(file, 0, "RIFF", 4) && size > WAV_DATA_SIZE &&
           size <= file.size + RETAIL_OVERSHOOT;
}

/* Padded to an even size. */
static struct span pack_samples(struct sound_job *job, uint32_t width)
{
    const size_t count = job->pcm.frames * job->pcm.channels;
    const size_t size = (size_t)align_up(count * width, 2);
    uint8_t *data = ARENA_NEW(job->scratch, uint8_t, size);
    for (size_t i = 0; i < count; i++) {
        const int32_t sample = job->pcm.samples[i];
        if (width == 1) {
            data[i] = (uint8_t)min_size((size_t)(sample - INT16_MIN + 128) >> 8, UINT8_MAX);
            job->is_exact &= sample % 256 == 0;
        } else {
            store_u16(data + (i + 1) * width - 2, (uint32_t)sample);
        }
    }
    return (struct span){data, size};
}

bool sound_write_riff(struct sound_job *job, int old_format, struct span *out, struct error *error)
{
    const struct pcm *pcm = &job->pcm;
    const uint32_t width = width_of(old_format);
    job->is_exact = true;
    *out = job->file.bytes;
    if (pcm->format == old_format && !job->is_adapted && has_true_size(job->file.bytes))
        return true;
    if (!width)
        return fail(error, CAUSE_EDIT,
                    "%s: the old sound is not plain PCM, so nothing is converted to it; save this "
                    "one with the same encoding, channels and loop",
                    job->file.name);
    const struct sound sound = {.data = source_of_span(job->scratch, pack_samples(job, width)),
                                .rate = pcm->rate,
                                .channels = pcm->channels,
                                .loop = pcm->loop};
    const struct source *wav = wav_wrap(job->scratch, &sound);
    uint8_t *bytes = ARENA_NEW(job->scratch, uint8_t, (size_t)wav->size);
    if (!source_read(wav, 0, bytes, (size_t)wav->size, error))
        return false;
    /* That header is for 16 bits. */
    store_u32(bytes + WAV_BYTE_RATE, pcm->rate * pcm->channels * width);
    store_u16(bytes + WAV_FRAME_BYTES, pcm->channels * width);
    store_u16(bytes + WAV_BITS, 8 * width);
    store_u32(bytes + WAV_DATA_SIZE, (uint32_t)pcm->frames * pcm->channels * width);
    *out = (struct span){bytes, (size_t)wav->size};
    report_note(job->report, "%s: converted to plain %u-bit PCM, like the old sound",
                job->file.name, 8 * width);
    return true;
}
