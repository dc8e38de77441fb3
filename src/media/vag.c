#include "media/vag.h"

#include "asset/adpcm.h"
#include "base/limits.h"

enum { VAG_SIZE = 0xC, VAG_RATE = 0x10 };
enum { FRAME_BYTES = 16, FRAME_FLAGS = 1, FRAME_CODES = 2, FLAG_LAST = 1, FLAGS_TERMINATOR = 7 };
enum { FRAME_PCM = 2 * ADPCM_BLOCK_SAMPLES, UNIT_FRAMES = ADPCM_LARGEST_UNIT / FRAME_PCM };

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
    if (has_magic(head)) {
        check_header(head, &probe->problem);
        return true;
    }
    /* With no magic, the frames must bear the header out. */
    for (size_t at = VAG_HEADER_BYTES;
         at + FRAME_BYTES <=
         min_size(head.size, VAG_HEADER_BYTES + (size_t)span_u32_big(head, VAG_SIZE));
         at += FRAME_BYTES)
        if (head.data[at] >> 4 > 4 || head.data[at + FRAME_FLAGS] > FLAGS_TERMINATOR)
            return false;
    return vag_has_header(head) && span_u32_big(head, VAG_SIZE) >= FRAME_BYTES &&
           head.size >= VAG_HEADER_BYTES + FRAME_BYTES;
}

static bool decode_unit(const void *context, uint64_t unit, struct adpcm_history history[2],
                        uint8_t *out, struct error *error)
{
    uint8_t bytes[UNIT_FRAMES * FRAME_BYTES];
    struct span frames;
    if (!source_peek(context, unit * sizeof bytes, bytes, sizeof bytes, &frames, error))
        return false;
    for (const uint8_t *frame = bytes; frame < bytes + frames.size;
         frame += FRAME_BYTES, out += FRAME_PCM) {
        int16_t codes[ADPCM_BLOCK_SAMPLES];
        for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++)
            codes[i] = (int16_t)(uint16_t)((frame[FRAME_CODES + i / 2] >> (i % 2 * 4) & 15) << 12);
        adpcm_decode_block(history, frame[0], codes, out, 2);
    }
    return true;
}

static bool count_played_frames(const struct source *frames, uint64_t *count, struct error *error)
{
    uint8_t bytes[32 << 10];
    for (*count = 0; *count * FRAME_BYTES < frames->size;) {
        struct span piece;
        if (!source_peek(frames, *count * FRAME_BYTES, bytes, sizeof bytes, &piece, error))
            return false;
        for (size_t at = 0; at < piece.size; at += FRAME_BYTES) {
            *count += bytes[at + FRAME_FLAGS] != FLAGS_TERMINATOR;
            if (bytes[at + FRAME_FLAGS] & FLAG_LAST)
                return true;
        }
    }
    return true;
}

bool vag_open(struct arena *arena, const struct source *source, struct sound *sound, bool *is_cut,
              struct error *error)
{
    uint8_t bytes[VAG_HEADER_BYTES];
    struct span head;
    if (!source_peek(source, 0, bytes, sizeof bytes, &head, error) || !check_header(head, error))
        return false;
    const uint64_t declared = span_u32_big(head, VAG_SIZE);
    const uint64_t present = source->size - VAG_HEADER_BYTES;
    const uint64_t whole_frames = (declared < present ? declared : present) / FRAME_BYTES;
    const struct source *frames =
        source_slice(arena, source, VAG_HEADER_BYTES, whole_frames * FRAME_BYTES);
    uint64_t played = 0;
    if (!count_played_frames(frames, &played, error))
        return false;
    *is_cut = declared > present;
    sound->data = adpcm_stream(arena, played * FRAME_PCM, (size_t)UNIT_FRAMES * FRAME_PCM,
                               decode_unit, frames);
    sound->rate = span_u32_big(head, VAG_RATE);
    sound->channels = 1;
    return true;
}

bool vag_decode(struct decode *decode, struct error *error)
{
    struct asset *asset = decode->asset;
    bool is_cut = false;
    if (!vag_open(decode->arena, decode->source,
                  ARENA_PUSH(decode->arena, asset->sounds, asset->sound_count), &is_cut, error))
        return false;
    if (is_cut)
        report_note(&asset->report,
                    "The header declares more than the file holds; its whole frames are decoded.");
    return true;
}
