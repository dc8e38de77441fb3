#include "media/str_video.h"

#include "base/limits.h"
#include "media/str_timing.h"

#include <pthread.h>

/* The kernel's reads ahead come on several threads, and a little out of order. */
enum { KEPT_FRAMES = 4 };

struct kept_frame {
    pthread_mutex_t lock;
    uint32_t item; /* the stored frame that `planes` holds, or STR_NOTHING */
    uint8_t *planes, *bitstream;
};

struct str_video {
    struct video video;
    struct sectors sectors;
    const struct str_frame *frames;
    const uint32_t *schedule;
    struct kept_frame *kept;
};

struct soundtrack {
    struct source source;
    const struct source *stored;
    const uint32_t *schedule;
    uint32_t unit;
};

/* One read takes sectors that lie close together, with any sound between them. */
static bool load_bitstream(const struct sectors *sectors, const struct str_frame *frame,
                           uint8_t *out, struct error *error)
{
    uint8_t batch[BATCH_SECTORS * SECTOR_RAW];
    for (size_t part = 0, end = 0; part < frame->part_count;) {
        const uint32_t first = frame->parts[part];
        while (end < frame->part_count &&
               (end == part || (frame->parts[end] > frame->parts[end - 1] &&
                                frame->parts[end] - first < BATCH_SECTORS)))
            end++;
        if (!sectors_read(sectors, first, frame->parts[end - 1] - first + 1, batch, error))
            return false;
        for (; part < end; part++) {
            const uint8_t *sector = batch + (size_t)(frame->parts[part] - first) * sectors->size;
            memcpy(out + part * STR_PART_BYTES, sectors_payload(sectors, sector) + STR_HEADER_BYTES,
                   STR_PART_BYTES);
        }
    }
    return true;
}

/* With `kept` locked. Fails only if the sectors cannot be read. */
static bool decode_frame(const struct str_video *self, uint32_t item, struct kept_frame *kept,
                         uint8_t *out, bool *is_good, struct error *error)
{
    const struct str_frame *frame = &self->frames[item];
    if (!load_bitstream(&self->sectors, frame, kept->bitstream, error))
        return false;
    *is_good = mdec_decode(kept->bitstream, (size_t)frame->part_count * STR_PART_BYTES,
                           self->video.width, self->video.height, out);
    return true;
}

/* With `kept` locked. */
static bool keep_frame(const struct str_video *self, uint32_t item, struct kept_frame *kept,
                       struct error *error)
{
    bool is_good = false;
    if (kept->item == item)
        return true;
    if (item != STR_MISSING && !decode_frame(self, item, kept, kept->planes, &is_good, error))
        return false;
    if (!is_good)
        mdec_fill_black(self->video.width, self->video.height, kept->planes);
    kept->item = item;
    return true;
}

static bool read_frames(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    const struct str_video *self = (const struct str_video *)source;
    const size_t frame_bytes = video_frame_bytes(&self->video);
    bool done = true;
    for (size_t part = 0; done && length; at += part, out += part, length -= part) {
        const uint32_t due = self->schedule[at / frame_bytes];
        const uint32_t item = due == STR_NOTHING ? STR_MISSING : due;
        const size_t skipped = (size_t)(at % frame_bytes);
        struct kept_frame *kept = &self->kept[item % KEPT_FRAMES];
        part = min_size(length, frame_bytes - skipped);
        pthread_mutex_lock(&kept->lock);
        done = keep_frame(self, item, kept, error);
        if (done)
            memcpy(out, kept->planes + skipped, part);
        pthread_mutex_unlock(&kept->lock);
    }
    return done;
}

static bool check_frame(const struct video *video, uint32_t frame, enum frame_state *state,
                        struct error *error)
{
    const struct str_video *self = (const struct str_video *)video;
    const uint32_t item = self->schedule[frame];
    *state = item == STR_MISSING ? FRAME_MISSING : FRAME_GOOD;
    if (item == STR_MISSING || item == STR_NOTHING)
        return true;
    struct kept_frame *kept = &self->kept[item % KEPT_FRAMES];
    bool is_good = false;
    pthread_mutex_lock(&kept->lock);
    const bool done = decode_frame(self, item, kept, NULL, &is_good, error);
    pthread_mutex_unlock(&kept->lock);
    *state = is_good ? FRAME_GOOD : FRAME_DAMAGED;
    return done;
}

static bool read_soundtrack(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                            struct error *error)
{
    const struct soundtrack *self = (const struct soundtrack *)source;
    for (size_t part = 0; length; at += part, out += part, length -= part) {
        const uint32_t item = self->schedule[at / self->unit];
        const size_t skipped = (size_t)(at % self->unit);
        part = min_size(length, self->unit - skipped);
        if (item == STR_NOTHING)
            memset(out, 0, part);
        else if (!source_read(self->stored, (uint64_t)item * self->unit + skipped, out, part,
                              error))
            return false;
    }
    return true;
}

/* The longest stream, and among those of about that length the one on the video's channel. */
static size_t choose_sound(const struct xa_stream *streams, size_t count, uint16_t video_stream)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (streams[i].count > streams[longest].count + 1)
            longest = i;
    for (size_t i = 0; i < count; i++)
        if ((streams[i].file | streams[i].channel << 8) == video_stream &&
            2 * streams[i].count > streams[longest].count)
            return i;
    return longest;
}

static struct str_timing add_sound(struct decode *decode, const struct str_frames *frames,
                                   const struct xa_stream *streams, struct video *video)
{
    struct asset *asset = decode->asset;
    if (!asset->sound_count)
        return str_timing_find(decode, frames, &(struct str_sound){0});
    const size_t chosen = choose_sound(streams, asset->sound_count, frames->stream);
    const struct xa_stream *stream = &streams[chosen];
    const struct sound *sound = &asset->sounds[chosen];
    const uint32_t unit = (uint32_t)(sound->data->size / stream->count);
    const struct str_timing timing =
        str_timing_find(decode, frames,
                        &(struct str_sound){stream->numbers, stream->count,
                                            2.0 * sound->channels * sound->rate / unit});
    struct soundtrack *track = ARENA_NEW(decode->arena, struct soundtrack, 1);
    *track =
        (struct soundtrack){{.size = (uint64_t)timing.sound.count * unit, .read = read_soundtrack},
                            sound->data,
                            timing.sound.items,
                            unit};
    video->pcm = &track->source;
    video->sample_rate = sound->rate;
    video->channels = sound->channels;
    video->pcm_unit = unit;
    if (asset->sound_count > 1)
        report_note(&asset->report, "Of the %zu sounds, the video has number %zu.",
                    asset->sound_count, chosen);
    return timing;
}

static struct kept_frame *new_kept_frames(struct arena *arena, const struct str_frames *frames,
                                          size_t frame_bytes)
{
    struct kept_frame *kept = ARENA_NEW(arena, struct kept_frame, KEPT_FRAMES);
    size_t most_parts = 0;
    for (size_t i = 0; i < frames->count; i++)
        most_parts = max_size(most_parts, frames->items[i].part_count);
    for (size_t i = 0; i < KEPT_FRAMES; i++)
        kept[i] = (struct kept_frame){
            PTHREAD_MUTEX_INITIALIZER, STR_NOTHING, ARENA_NEW(arena, uint8_t, frame_bytes),
            ARENA_NEW(arena, uint8_t, most_parts * STR_PART_BYTES + MDEC_SPARE_BYTES)};
    return kept;
}

static void report_missing(struct report *report, const struct str_schedule *picture)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < picture->count; i++)
        if (picture->items[i] == STR_MISSING && !count++)
            first = i;
    if (count)
        report_problem(report, CAUSE_TRUNCATED,
                       "black stands for missing frames: %zu of %zu, starting with frame %zu",
                       count, picture->count, first);
}

static bool open_video(struct decode *decode, const struct sectors *sectors,
                       const struct str_frames *frames, const struct xa_stream *streams,
                       struct error *error)
{
    struct str_video *self = ARENA_NEW(decode->arena, struct str_video, 1);
    struct video *video = &self->video;
    *video = (struct video){.check = check_frame,
                            .width = (uint32_t)align_up(frames->width, 2),
                            .height = (uint32_t)align_up(frames->height, 2),
                            .version = frames->version};
    const struct str_timing timing = add_sound(decode, frames, streams, video);
    const uint64_t size = (uint64_t)timing.picture.count * video_frame_bytes(video);
    if (max_size(timing.picture.count, timing.sound.count) > LIMIT_MOVIE_FRAMES ||
        size > (uint64_t)LIMIT_MOVIE_GIB << 30)
        return fail(error, CAUSE_LIMIT, "it is past the limit of %d frames or %d GiB",
                    LIMIT_MOVIE_FRAMES, LIMIT_MOVIE_GIB);
    video->frames = (struct source){.size = size, .read = read_frames};
    video->frame_count = (uint32_t)timing.picture.count;
    video->rate = timing.rate;
    video->scale = timing.scale;
    video->is_rate_assumed = timing.is_assumed;
    self->sectors = *sectors;
    self->frames = frames->items;
    self->schedule = timing.picture.items;
    self->kept = new_kept_frames(decode->arena, frames, video_frame_bytes(video));
    report_missing(&decode->asset->report, &timing.picture);
    decode->asset->video = video;
    return true;
}

void str_video_add(struct decode *decode, const struct sectors *sectors, struct str_sector *found,
                   size_t count, const struct xa_stream *streams)
{
    struct str_frames frames;
    struct error error;
    if (!str_frames_gather(decode, found, count, &frames, &error) ||
        !open_video(decode, sectors, &frames, streams, &error))
        report_problem(&decode->asset->report, error.cause, "the video is not decoded: %s",
                       error.text);
}
