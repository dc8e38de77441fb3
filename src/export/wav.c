#include "export/wav.h"

#include "export/riff.h"

enum { HEADER_BYTES = 44, LARGEST_DATA = INT32_MAX };
enum { SAMPLER_BYTES = 68, LIST_HEADER = 12, MIDDLE_C = 60, NANOSECONDS = 1000000000 };

static void put_loop(struct riff *riff, const struct sound *sound)
{
    const size_t start = riff_begin(riff, "smpl", "");
    /* No maker, product, tuning or time code, and one loop. */
    RIFF_PUT(riff, 0, 0, NANOSECONDS / sound->rate, MIDDLE_C, 0, 0, 0, 1, 0);
    /* It runs forwards without end, and includes the last frame that it names. */
    RIFF_PUT(riff, 0, 0, (uint32_t)sound->loop.start, (uint32_t)sound->loop.end - 1, 0, 0);
    riff_end(riff, start, 0);
}

static struct riff make_trailer(struct arena *arena, const struct sound *sound)
{
    const char *const tags[][2] = {
        {"INAM", sound->tags.title}, {"IART", sound->tags.artist}, {"IPRD", sound->tags.album}};
    size_t tag_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        tag_bytes += tags[i][1] ? RIFF_CHUNK_HEADER + strlen(tags[i][1]) + 2 : 0;
    struct riff riff = riff_new(arena, SAMPLER_BYTES + LIST_HEADER + tag_bytes);
    if (sound->loop.end)
        put_loop(&riff, sound);
    if (!tag_bytes)
        return riff;
    const size_t list = riff_begin(&riff, "LIST", "INFO");
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (!tags[i][1])
            continue;
        const size_t start = riff_begin(&riff, tags[i][0], "");
        riff_put_text(&riff, tags[i][1]);
        riff.size++; /* its NUL */
        riff_end(&riff, start, 0);
    }
    riff_end(&riff, list, 0);
    return riff;
}

const struct source *wav_wrap(struct arena *arena, const struct sound *sound)
{
    const struct source *pcm = sound->data;
    if (pcm->size > LARGEST_DATA)
        arena_over_limit(arena, "bytes in a WAV file", LARGEST_DATA);
    /* Chunks start at even offsets, so none can follow a sample that is cut in half. */
    const struct riff trailer = pcm->size % 2 ? (struct riff){0} : make_trailer(arena, sound);
    struct riff header = riff_new(arena, HEADER_BYTES);
    const size_t file = riff_begin(&header, "RIFF", "WAVE");
    riff_put_pcm_format(&header, "fmt ", sound->rate, sound->channels);
    riff_end(&header, riff_begin(&header, "data", ""), pcm->size);
    riff_end(&header, file, pcm->size + trailer.size);
    const struct source *wav =
        source_join(arena, source_of_span(arena, (struct span){header.data, header.size}), pcm);
    if (!trailer.size)
        return wav;
    return source_join(arena, wav,
                       source_of_span(arena, (struct span){trailer.data, trailer.size}));
}
