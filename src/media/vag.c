#include "media/vag.h"

#include "base/limits.h"
#include "base/text.h"

enum { VAG_NAME = 0x20, FRAME_PCM = 2 * ADPCM_BLOCK_SAMPLES };
enum { UNIT_FRAMES = ADPCM_LARGEST_UNIT / FRAME_PCM };

struct playback {
    struct vag_sides sides;
    struct vag_course course;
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
            rate >= VAG_LOWEST_RATE && rate <= LIMIT_SAMPLE_RATE);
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

void vag_read_codes(const uint8_t *frame, int16_t codes[ADPCM_BLOCK_SAMPLES])
{
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++)
        codes[i] = (int16_t)(uint16_t)((frame[FRAME_CODES + i / 2] >> (i % 2 * 4) & 15) << 12);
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
        for (size_t n = 0; n < count && unit * count + n < playback->course.played[side]; n++) {
            const uint8_t *frame = bytes + n * FRAME_BYTES;
            int16_t codes[ADPCM_BLOCK_SAMPLES];
            vag_read_codes(frame, codes);
            adpcm_decode_block(&history[side], frame[0], codes,
                               out + n * channels * FRAME_PCM + 2 * side, 2 * channels);
        }
    }
    return true;
}

/* What the flags of one side say. All figures are frames of ADPCM. */
struct course {
    uint64_t played;
    uint64_t marked, heard; /* one past the last start of a loop, and the last frame with sound */
    struct loop loop;
    bool has_ended, is_loop_heard, is_streamed;
};

static void follow_frame(struct course *course, const uint8_t *frame)
{
    static const uint8_t silence[FRAME_BYTES - FRAME_CODES];
    const uint8_t flags = frame[FRAME_FLAGS];
    const bool is_heard = memcmp(frame + FRAME_CODES, silence, sizeof silence) != 0;
    course->played++;
    if (course->has_ended) {
        /* It went on, so the loop was only that of the buffer it is streamed through. */
        course->is_streamed |= is_heard;
        if (is_heard)
            course->loop = (struct loop){0};
        return;
    }
    course->marked = flags & FLAG_LOOP_START ? course->played : course->marked;
    course->heard = is_heard ? course->played : course->heard;
    course->has_ended = flags & FLAG_LAST;
    if (course->has_ended && flags & FLAG_REPEAT && course->marked) {
        course->loop = (struct loop){course->marked - 1, course->played};
        course->is_loop_heard = course->heard >= course->marked;
    }
}

static bool follow_side(const struct vag_sides *sides, size_t side, struct course *course,
                        struct error *error)
{
    const struct source *frames = sides->frames[side];
    uint8_t bytes[32 << 10];
    while (course->played * FRAME_BYTES < frames->size) {
        struct span piece;
        if (!source_peek(frames, course->played * FRAME_BYTES, bytes, sizeof bytes, &piece, error))
            return false;
        for (size_t at = 0; at < piece.size; at += FRAME_BYTES) {
            const uint8_t flags = bytes[at + FRAME_FLAGS];
            if (flags == FLAGS_TERMINATOR)
                return true;
            follow_frame(course, bytes + at);
            /* A streamed sound marks the end of each block, to send the voice on to the next. */
            if (flags & FLAG_LAST &&
                (!sides->block || (sides->lead + course->played * FRAME_BYTES) % sides->block))
                return true;
        }
    }
    return true;
}

/* A loop of silence only parks the voice. A WAV cannot loop its sides apart. */
static struct loop loop_of(const struct course *first, const struct course *last)
{
    const struct loop loop = first->is_loop_heard ? first->loop : last->loop;
    if (first->is_loop_heard == last->is_loop_heard &&
        (!first->is_loop_heard || loop.start != last->loop.start || loop.end != last->loop.end))
        return (struct loop){0};
    return (struct loop){loop.start * ADPCM_BLOCK_SAMPLES, loop.end * ADPCM_BLOCK_SAMPLES};
}

bool vag_follow(const struct vag_sides *sides, struct vag_course *out, struct error *error)
{
    struct course courses[2] = {0};
    *out = (struct vag_course){0};
    for (size_t side = 0; side < sides->count; side++) {
        if (!follow_side(sides, side, &courses[side], error))
            return false;
        out->played[side] = courses[side].played;
        if (out->played[side] > out->longest)
            out->longest = out->played[side];
        out->is_streamed |= courses[side].is_streamed;
    }
    out->loop = loop_of(&courses[0], &courses[sides->count == 2]);
    return true;
}

/* Some tools leave junk in the field, which shows by its control characters. */
static const char *name_of(struct arena *arena, struct span head)
{
    const struct span field = span_slice(head, VAG_NAME, VAG_HEADER_BYTES - VAG_NAME);
    bool is_blank = true;
    for (size_t i = 0; i < field.size && field.data[i]; i++) {
        if (field.data[i] < ' ' || field.data[i] == 0xFF)
            return NULL;
        is_blank &= field.data[i] == ' ';
    }
    return is_blank ? NULL : text_of_field(arena, field);
}

static bool play(struct arena *arena, struct span head, const struct vag_sides *sides,
                 struct sound *sound, struct error *error)
{
    struct playback *playback = ARENA_NEW(arena, struct playback, 1);
    playback->sides = *sides;
    if (!vag_follow(sides, &playback->course, error))
        return false;
    sound->data = adpcm_stream(arena, playback->course.longest * sides->count * FRAME_PCM,
                               (size_t)UNIT_FRAMES * FRAME_PCM, decode_unit, playback);
    sound->rate = span_u32_big(head, VAG_RATE);
    sound->channels = sides->count;
    sound->loop = playback->course.loop;
    sound->tags.title = name_of(arena, head);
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
