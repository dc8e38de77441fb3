/* A VAG. A mono one takes any length; one in blocks keeps its size, since no reference says how
 * its last blocks are padded. */
#include "media/vag.h"

#include "repack/sound_encoder.h"
#include "repack/sound_writers.h"

#include <inttypes.h>
#include <stdlib.h>

/* A loop whose ends are this near to each other plays alike from either history. */
enum { SEAMLESS = 256 };

struct vag {
    uint8_t *bytes;
    size_t size;
    struct vag_sides sides;
    struct vag_course course;
};

/* The sides read `bytes` as they are at the time. */
static bool survey(struct arena *arena, struct vag *vag, bool is_loose, struct error *error)
{
    const struct span bytes = {vag->bytes, vag->size};
    const struct span head = span_slice(bytes, 0, VAG_HEADER_BYTES);
    const struct source *source = source_of_span(arena, bytes);
    vag->sides = vag_sides_mono(arena, source, head);
    return (!is_loose || vag_sides_find(arena, source, head, &vag->sides, error)) &&
           vag_follow(&vag->sides, &vag->course, error);
}

/*
 * The start moves later, and the loop runs on into its own beginning, so only the change of its
 * length can be heard. A voice never plays what follows its loop.
 */
static void fit_loop(struct sound_job *job)
{
    struct pcm *pcm = &job->pcm;
    const struct pcm old = *pcm;
    const size_t length = (size_t)(old.loop.end - old.loop.start);
    /* The flags of a loop of one frame would be those of a terminator. */
    const size_t blocks = max_size(2, (length + ADPCM_BLOCK_SAMPLES / 2) / ADPCM_BLOCK_SAMPLES);
    pcm->loop.start = align_up(old.loop.start, ADPCM_BLOCK_SAMPLES);
    pcm->loop.end = pcm->loop.start + blocks * ADPCM_BLOCK_SAMPLES;
    pcm->frames = (size_t)pcm->loop.end;
    if (old.frames > old.loop.end)
        report_note(job->report, "%s: the %" PRIu64 " samples after its loop are left out",
                    job->file.name, old.frames - old.loop.end);
    if (loop_equals(pcm->loop, old.loop))
        return;
    pcm->samples = ARENA_NEW(job->scratch, int16_t, pcm->frames * pcm->channels);
    for (size_t i = 0; i < pcm->frames; i++) {
        const size_t from =
            i < old.loop.end ? i : (size_t)(old.loop.start + (i - old.loop.end) % length);
        memcpy(pcm->samples + i * pcm->channels, old.samples + from * pcm->channels,
               pcm->channels * sizeof *pcm->samples);
    }
    report_note(job->report,
                "%s: its loop moved from %" PRIu64 "-%" PRIu64 " to %" PRIu64 "-%" PRIu64
                ", since ADPCM loops on multiples of 28 samples",
                job->file.name, old.loop.start, old.loop.end, pcm->loop.start, pcm->loop.end);
}

/* What follows the played frames, such as a terminator, stays after them. */
static void resize(struct arena *arena, struct vag *vag, size_t count)
{
    const struct span old = {vag->bytes, vag->size};
    const size_t old_end = VAG_HEADER_BYTES + (size_t)vag->course.longest * FRAME_BYTES;
    const size_t end = VAG_HEADER_BYTES + count * FRAME_BYTES;
    const uint64_t declared =
        vag->sides.is_cut ? vag->sides.frames[0]->size : span_u32_big(old, VAG_SIZE);
    vag->size = old.size - old_end + end;
    vag->bytes = ARENA_NEW(arena, uint8_t, vag->size);
    memcpy(vag->bytes, old.data, min_size(old_end, end));
    memcpy(vag->bytes + end, old.data + old_end, old.size - old_end);
    store_u32_big(vag->bytes + VAG_SIZE, (uint32_t)(declared + end - old_end));
    vag->sides = vag_sides_mono(arena, source_of_span(arena, (struct span){vag->bytes, vag->size}),
                                (struct span){vag->bytes, VAG_HEADER_BYTES});
}

/* A loop's first frame is reached from two places, so it may predict only if they agree. */
static bool may_predict(const struct pcm *pcm, size_t side, size_t first)
{
    if (!pcm->loop.end || first != pcm->loop.start)
        return true;
    for (size_t back = 1; back <= 2; back++) {
        const int before = first ? pcm->samples[(first - back) * pcm->channels + side] : 0;
        if (abs(before - pcm->samples[(pcm->loop.end - back) * pcm->channels + side]) > SEAMLESS)
            return false;
    }
    return true;
}

static void encode_side(struct encoder *encoder, const struct vag *vag, size_t side, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        uint8_t *frame = vag->bytes + vag_sides_place(&vag->sides, side, n);
        const size_t first = n * ADPCM_BLOCK_SAMPLES;
        struct adpcm_block block = {.parameters = frame[0]};
        vag_read_codes(frame, block.codes);
        encoder_improve(encoder, side, first,
                        may_predict(encoder->pcm, side, first) ? LAST_FILTER + 1 : 1, &block);
        frame[0] = block.parameters;
        for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i += 2)
            frame[FRAME_CODES + i / 2] =
                (uint8_t)((uint16_t)block.codes[i] >> 12 | (uint16_t)block.codes[i + 1] >> 8);
    }
}

static void write_flags(const struct vag *vag, size_t count, struct loop loop)
{
    const size_t start = (size_t)loop.start / ADPCM_BLOCK_SAMPLES;
    const size_t end = loop.end ? (size_t)loop.end / ADPCM_BLOCK_SAMPLES : count;
    for (size_t n = 0; n < end; n++) {
        const int looping = !loop.end || n < start ? 0
                            : n == start           ? FLAG_LOOP_START | FLAG_REPEAT
                                                   : FLAG_REPEAT;
        for (size_t side = 0; side < vag->sides.count; side++)
            vag->bytes[vag_sides_place(&vag->sides, side, n) + FRAME_FLAGS] =
                (uint8_t)(looping | (n + 1 == end ? FLAG_LAST : 0));
    }
}

/* The old flags stay if they still play the sound as it is meant. */
static bool settle_flags(struct sound_job *job, struct vag *vag, size_t count, struct error *error)
{
    const struct vag_course old = vag->course;
    const struct loop loop = job->pcm.loop;
    if (!vag_follow(&vag->sides, &vag->course, error))
        return false;
    if (count == old.longest && old.played[0] == old.played[vag->sides.count - 1] &&
        loop_equals(vag->course.loop, loop))
        return true;
    if (old.is_streamed && (loop.end || old.played[0] != old.played[vag->sides.count - 1]))
        return fail(error, CAUSE_EDIT,
                    "%s: the old sound is streamed in blocks, so its loop and ends cannot change",
                    job->file.name);
    /* Its flags mark blocks, even if they now read as a loop before silence. */
    if (!old.is_streamed)
        write_flags(vag, count, loop);
    return vag_follow(&vag->sides, &vag->course, error);
}

/* How many frames of ADPCM each side gets. */
static bool make_room(struct sound_job *job, struct vag *vag, size_t *count, struct error *error)
{
    const size_t room = (size_t)vag->course.longest;
    const struct loop loop = job->pcm.loop;
    *count = (job->pcm.frames + ADPCM_BLOCK_SAMPLES - 1) / ADPCM_BLOCK_SAMPLES;
    if (*count == room)
        return true;
    if (!vag->sides.block) {
        resize(job->scratch, vag, *count);
        return true;
    }
    if (*count > room)
        return fail(error, CAUSE_EDIT,
                    "%s is too long: it has %zu samples, and this interleaved VAG holds %zu",
                    job->file.name, job->pcm.frames, room * ADPCM_BLOCK_SAMPLES);
    if (!loop.end)
        report_note(job->report, "%s: padded with silence to the old length", job->file.name);
    *count = room;
    return true;
}

bool sound_write_vag(struct sound_job *job, struct span stored, bool is_loose, struct span *out,
                     struct error *error)
{
    const struct pcm given = job->pcm;
    struct vag vag = {.bytes = ARENA_NEW(job->scratch, uint8_t, stored.size), .size = stored.size};
    struct encoder encoder = {.pcm = &job->pcm, .code_bits = 4};
    size_t count = 0;
    memcpy(vag.bytes, stored.data, stored.size);
    if (given.loop.end)
        fit_loop(job);
    if (!survey(job->scratch, &vag, is_loose, error) || !make_room(job, &vag, &count, error))
        return false;
    store_u32_big(vag.bytes + VAG_RATE, given.rate);
    if (vag.sides.lead)
        store_u32_big(vag.bytes + vag.sides.block + VAG_RATE, given.rate);
    for (size_t side = 0; side < vag.sides.count; side++)
        encode_side(&encoder, &vag, side, count);
    if (!settle_flags(job, &vag, count, error))
        return false;
    encoder_report(&encoder, job->file.name, job->report);
    job->is_exact = !encoder.noise && vag.course.longest * ADPCM_BLOCK_SAMPLES == given.frames &&
                    loop_equals(vag.course.loop, given.loop);
    *out = (struct span){vag.bytes, vag.size};
    return true;
}
