#include "media/vag.h"

#include "asset/adpcm.h"
#include "base/limits.h"

enum { FRAME_CODES = 2, FRAME_PCM = 2 * ADPCM_BLOCK_SAMPLES };
enum { UNIT_FRAMES = ADPCM_LARGEST_UNIT / FRAME_PCM };

struct playback {
    struct vag_sides sides;
    uint64_t played[2]; /* frames of each side */
};

static bool has_magic(struct span head)
{
    return span_matches(head, 0, "VAGp", 4);
}

static bool check_header(struct span head, struct error *error)
{
    const uint32_t rate = span_u32_big(head, VAG_RATE);
    if (head.size < VAG_HEADER_BYTES)
        return fail(error, CAUSE_TRUNCATED, "the VAG header is cut short");
    return (rate && rate <= LIMIT_SAMPLE_RATE) ||
           fail(error, CAUSE_MALFORMED, "the VAG header gives a sample rate of %u", rate);
}

bool vag_has_header(struct span head)
{
    static const uint8_t zeros[VAG_SIZE];
    const uint32_t rate = span_u32_big(head, VAG_RATE);
    return has_magic(head) ||
           (head.size >= VAG_HEADER_BYTES && span_matches(head, 0, zeros, sizeof zeros) &&
            rate >= 1000 && rate <= LIMIT_SAMPLE_RATE);
}

bool vag_probe(struct probe *probe)
{
    const struct span head = probe->head;
    probe->kind = KIND_SOUNDS;
    if (has_magic(head) || span_matches(head, 0, "VAGi", 4)) {
        check_header(head, &probe->problem);
        return true;
    }
    /* With no magic, the frames must bear the header out. */
    for (size_t at = VAG_HEADER_BYTES;
         at + FRAME_BYTES <=
         min_size(head.size, VAG_HEADER_BYTES + (size_t)span_u32_big(head, VAG_SIZE));
         at += FRAME_BYTES)
        if (head.data[at] >> 4 > LAST_FILTER || head.data[at + FRAME_FLAGS] > FLAGS_TERMINATOR)
            return false;
    return vag_has_header(head) && span_u32_big(head, VAG_SIZE) >= FRAME_BYTES &&
           head.size >= VAG_HEADER_BYTES + FRAME_BYTES;
}

static bool decode_unit(const void *context, uint64_t unit, struct adpcm_history history[2],
                        uint8_t *out, struct error *error)
{
    const struct playback *playback = context;
    const size_t channels = playback->sides.count;
    const size_t count = UNIT_FRAMES / channels;
    /* A side that ends before the other stays silent. */
    memset(out, 0, (size_t)UNIT_FRAMES * FRAME_PCM);
    for (size_t side = 0; side < channels; side++) {
        uint8_t bytes[UNIT_FRAMES * FRAME_BYTES];
        struct span frames;
        if (!source_peek(playback->sides.frames[side], unit * count * FRAME_BYTES, bytes,
                         count * FRAME_BYTES, &frames, error))
            return false;
        for (size_t n = 0; n < count && unit * count + n < playback->played[side]; n++) {
            const uint8_t *frame = bytes + n * FRAME_BYTES;
            int16_t codes[ADPCM_BLOCK_SAMPLES];
            for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++)
                codes[i] =
                    (int16_t)(uint16_t)((frame[FRAME_CODES + i / 2] >> (i % 2 * 4) & 15) << 12);
            adpcm_decode_block(&history[side], frame[0], codes,
                               out + n * channels * FRAME_PCM + 2 * side, 2 * channels);
        }
    }
    return true;
}

static bool count_played_frames(const struct vag_sides *sides, size_t side, uint64_t *count,
                                struct error *error)
{
    const struct source *frames = sides->frames[side];
    uint8_t bytes[32 << 10];
    for (*count = 0; *count * FRAME_BYTES < frames->size;) {
        struct span piece;
        if (!source_peek(frames, *count * FRAME_BYTES, bytes, sizeof bytes, &piece, error))
            return false;
        for (size_t at = 0; at < piece.size; at += FRAME_BYTES) {
            const uint8_t flags = bytes[at + FRAME_FLAGS];
            if (flags == FLAGS_TERMINATOR)
                return true;
            ++*count;
            /* A streamed sound marks the end of each block, to send the voice on to the next. */
            if (flags & FLAG_LAST &&
                (!sides->block || (sides->lead + *count * FRAME_BYTES) % sides->block))
                return true;
        }
    }
    return true;
}

static bool play(struct arena *arena, struct span head, const struct vag_sides *sides,
                 struct sound *sound, struct error *error)
{
    struct playback *playback = ARENA_NEW(arena, struct playback, 1);
    uint64_t longest = 0;
    playback->sides = *sides;
    for (size_t side = 0; side < sides->count; side++) {
        if (!count_played_frames(sides, side, &playback->played[side], error))
            return false;
        if (playback->played[side] > longest)
            longest = playback->played[side];
    }
    sound->data = adpcm_stream(arena, longest * sides->count * FRAME_PCM,
                               (size_t)UNIT_FRAMES * FRAME_PCM, decode_unit, playback);
    sound->rate = span_u32_big(head, VAG_RATE);
    sound->channels = sides->count;
    return true;
}

static bool read_header(const struct source *source, uint8_t bytes[VAG_HEADER_BYTES],
                        struct span *head, struct error *error)
{
    return source_peek(source, 0, bytes, VAG_HEADER_BYTES, head, error) &&
           check_header(*head, error);
}

bool vag_open(struct arena *arena, const struct source *source, struct sound *sound, bool *is_cut,
              struct error *error)
{
    uint8_t bytes[VAG_HEADER_BYTES];
    struct span head;
    if (!read_header(source, bytes, &head, error))
        return false;
    const struct vag_sides sides = vag_sides_mono(arena, source, head);
    *is_cut = sides.is_cut;
    return play(arena, head, &sides, sound, error);
}

bool vag_decode(struct decode *decode, struct error *error)
{
    struct asset *asset = decode->asset;
    uint8_t bytes[VAG_HEADER_BYTES];
    struct span head;
    struct vag_sides sides;
    if (!read_header(decode->source, bytes, &head, error) ||
        !vag_sides_find(decode->arena, decode->source, head, &sides, error) ||
        !play(decode->arena, head, &sides,
              ARENA_PUSH(decode->arena, asset->sounds, asset->sound_count), error))
        return false;
    if (sides.is_cut)
        report_note(&asset->report,
                    "The header declares more than the file holds; its whole frames are decoded.");
    if (sides.next_sound)
        report_problem(&asset->report, CAUSE_VERSION,
                       "another VAG starts at byte %llu; only the first is decoded",
                       (unsigned long long)sides.next_sound);
    return true;
}
