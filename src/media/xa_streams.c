#include "media/xa_streams.h"

#include "base/limits.h"

/* A key holds the file, the channel and three bits of the coding. */
enum { KEY_CHANNEL = 8, KEY_STEREO = 1 << 16, KEY_HALF_RATE = 1 << 17, KEY_8_BIT = 1 << 18 };
enum { KEYS = 1 << 19 };

static uint32_t key_of(const uint8_t *copy)
{
    const uint8_t coding = copy[SUBHEADER_CODING];
    return copy[SUBHEADER_FILE] | (uint32_t)copy[SUBHEADER_CHANNEL] << KEY_CHANNEL |
           (coding & CODING_STEREO ? KEY_STEREO : 0U) |
           (coding & CODING_HALF_RATE ? KEY_HALF_RATE : 0U) |
           (coding & CODING_8_BIT ? KEY_8_BIT : 0U);
}

struct audio_sector xa_streams_describe(const uint8_t *subheader, uint32_t number)
{
    const uint8_t *second = subheader + SUBHEADER_COPY;
    return (struct audio_sector){number,
                                 {key_of(subheader_says_audio(subheader) ? subheader : second),
                                  key_of(subheader_says_audio(second) ? second : subheader)}};
}

/* A true stream has its sectors at even steps. Counts those that do, if one copy is believed. */
static size_t count_in_step(struct arena *scratch, const struct audio_sector *audio, size_t count,
                            size_t copy)
{
    struct pace {
        uint32_t after_last, step; /* 0 until they are known */
    } *paces = ARENA_NEW(scratch, struct pace, KEYS);
    size_t in_step = 0;
    for (size_t i = 0; i < count; i++) {
        struct pace *pace = &paces[audio[i].keys[copy]];
        const uint32_t step = pace->after_last ? audio[i].number + 1 - pace->after_last : 0;
        in_step += step && (!pace->step || step == pace->step);
        *pace = (struct pace){audio[i].number + 1, step};
    }
    return in_step;
}

/* How to choose where the copies name different streams. */
struct referee {
    bool *is_agreed; /* by key: both copies of some subheader name it */
    size_t trusted;  /* the copy to take where that does not decide */
};

static struct referee make_referee(struct arena *scratch, const struct audio_sector *audio,
                                   size_t count)
{
    struct referee referee = {ARENA_NEW(scratch, bool, KEYS), 0};
    for (size_t i = 0; i < count; i++)
        referee.is_agreed[audio[i].keys[0]] |= audio[i].keys[0] == audio[i].keys[1];
    /* Constant junk is in step too, so the second copy wins only where the first is scattered. */
    const size_t first = count_in_step(scratch, audio, count, 0);
    referee.trusted = 2 * first < count && count_in_step(scratch, audio, count, 1) > first;
    return referee;
}

/* The other copy wins where it names a known stream, and the trusted one a few strays. */
static uint32_t choose_key(const struct referee *referee, const uint32_t *uses,
                           const struct audio_sector *sector)
{
    const uint32_t trusted = sector->keys[referee->trusted];
    const uint32_t other = sector->keys[!referee->trusted];
    return !referee->is_agreed[trusted] && referee->is_agreed[other] &&
                   2 * uses[trusted] <= uses[other]
               ? other
               : trusted;
}

static uint32_t *choose_keys(struct decode *decode, const struct audio_sector *audio, size_t count)
{
    uint32_t *keys = ARENA_NEW(decode->scratch, uint32_t, count);
    size_t disputed = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = audio[i].keys[0];
        disputed += audio[i].keys[0] != audio[i].keys[1];
    }
    if (!disputed)
        return keys;
    const struct referee referee = make_referee(decode->scratch, audio, count);
    uint32_t *uses = ARENA_NEW(decode->scratch, uint32_t, KEYS);
    for (size_t i = 0; i < count; i++)
        uses[audio[i].keys[referee.trusted]]++;
    for (size_t i = 0; i < count; i++)
        keys[i] = choose_key(&referee, uses, &audio[i]);
    report_note(&decode->asset->report,
                "The two copies of the subheader name different streams in %zu sectors; the one "
                "that fits the other sectors is taken.",
                disputed);
    return keys;
}

struct xa_stream *xa_streams_sort(struct decode *decode, const struct sectors *sectors,
                                  const struct audio_sector *audio, size_t audio_count,
                                  size_t *stream_count)
{
    const uint32_t *keys = choose_keys(decode, audio, audio_count);
    struct xa_stream *streams = NULL;
    size_t count = 0;
    for (size_t n = 0; n < audio_count; n++) {
        const struct xa_stream wanted = {
            .sectors = *sectors,
            .file = (uint8_t)keys[n],
            .channel = (uint8_t)(keys[n] >> KEY_CHANNEL),
            .coding = (uint8_t)((keys[n] & KEY_STEREO ? CODING_STEREO : 0) |
                                (keys[n] & KEY_HALF_RATE ? CODING_HALF_RATE : 0) |
                                (keys[n] & KEY_8_BIT ? CODING_8_BIT : 0)),
        };
        size_t i = count;
        while (i &&
               (streams[i - 1].file != wanted.file || streams[i - 1].channel != wanted.channel ||
                streams[i - 1].coding != wanted.coding))
            i--;
        if (!i && count == LIMIT_SOUNDS)
            arena_over_limit(decode->arena, "streams in one file", LIMIT_SOUNDS);
        if (!i)
            *ARENA_PUSH(decode->arena, streams, count) = wanted;
        struct xa_stream *stream = &streams[(i ? i : count) - 1];
        *ARENA_PUSH(decode->arena, stream->numbers, stream->count) = audio[n].number;
    }
    *stream_count = count;
    return streams;
}
