/*
 * The file is a row of RIFF segments. Each has chunks of picture and sound in turn, and then an
 * index for each stream, to which the header points. The first also has the older kind of index, so
 * that a reader that knows no OpenDML plays that much.
 */
#include "export/avi.h"

#include "export/riff.h"

enum { PICTURE, SOUND, STREAMS };
/* Leaves room under 1 GiB for the indexes. */
enum { SEGMENT_BYTES = 1000 << 20 };
enum { HEADER_ROOM = 1024, INDEX_HEADER = 32, INDEX_ENTRY = 8, WIDE_ENTRY = 16 };
enum { HAS_INDEX = 0x10, IS_INTERLEAVED = 0x100, IS_KEY_FRAME = 0x10, EXTENDED_HEADER = 248 };
enum { INDEX_OF_INDEXES = 0, INDEX_OF_CHUNKS = 1 << 24, BITMAP_HEADER = 40, BITS_A_PIXEL = 12 };

static const char *const chunk_names[STREAMS] = {"00dc", "01wb"};

struct chunk {
    uint64_t at;   /* from the start of its segment's chunks */
    uint64_t from; /* in its stream */
    uint32_t size, stream;
};

struct segment {
    const struct chunk *chunks;
    size_t count;
    uint64_t at, chunk_bytes;
    struct span head, tail; /* before and after the chunks */
    struct {
        uint32_t count;
        uint64_t bytes, index_at;
    } streams[STREAMS];
};

struct avi {
    struct source source;
    const struct video *video;
    const struct source *streams[STREAMS];
    uint32_t largest_chunk[STREAMS];
    struct segment *segments;
    size_t segment_count;
};

static uint32_t low_half(uint64_t value)
{
    return (uint32_t)value;
}

static uint32_t high_half(uint64_t value)
{
    return (uint32_t)(value >> 32);
}

/* Of one frame of the stream, which is its unit of time. */
static uint32_t tick_bytes(const struct avi *avi, uint32_t stream)
{
    return stream == PICTURE ? video_frame_bytes(avi->video)
                             : avi->video->channels * RIFF_SAMPLE_BYTES;
}

/* Sound goes in whole units, so that none is decoded twice, and just ahead of its frame. */
static struct chunk *list_chunks(struct arena *arena, const struct video *video, size_t *count)
{
    const uint64_t pcm_size = video->pcm ? video->pcm->size : 0;
    const uint64_t bytes_a_second =
        (uint64_t)video->sample_rate * video->channels * RIFF_SAMPLE_BYTES;
    const uint32_t frame_bytes = video_frame_bytes(video);
    struct chunk *chunks = NULL;
    uint64_t heard = 0;
    for (uint64_t frame = 0; frame < video->frame_count || heard < pcm_size; frame++) {
        const uint64_t due = (frame + 1) * video->scale * bytes_a_second / video->rate;
        while (heard < due && heard < pcm_size) {
            *ARENA_PUSH(arena, chunks, *count) = (struct chunk){0, heard, video->pcm_unit, SOUND};
            heard += video->pcm_unit;
        }
        if (frame < video->frame_count)
            *ARENA_PUSH(arena, chunks, *count) =
                (struct chunk){0, frame * frame_bytes, frame_bytes, PICTURE};
    }
    return chunks;
}

static void divide_chunks(struct arena *arena, struct avi *avi)
{
    size_t count = 0;
    struct chunk *chunks = list_chunks(arena, avi->video, &count);
    struct segment *segment = NULL;
    for (struct chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (!segment || segment->chunk_bytes > SEGMENT_BYTES) {
            segment = ARENA_PUSH(arena, avi->segments, avi->segment_count);
            *segment = (struct segment){.chunks = chunk};
        }
        chunk->at = segment->chunk_bytes;
        segment->chunk_bytes += RIFF_CHUNK_HEADER + chunk->size;
        segment->count++;
        segment->streams[chunk->stream].count++;
        segment->streams[chunk->stream].bytes += chunk->size;
        avi->largest_chunk[chunk->stream] = chunk->size;
    }
}

static uint32_t index_bytes(const struct segment *segment, uint32_t stream)
{
    const uint32_t count = segment->streams[stream].count;
    return count ? INDEX_HEADER + count * INDEX_ENTRY : 0;
}

static void put_index_of_indexes(struct riff *riff, const struct avi *avi, uint32_t stream)
{
    const struct segment *const end = avi->segments + avi->segment_count;
    uint32_t count = 0;
    for (const struct segment *segment = avi->segments; segment < end; segment++)
        count += segment->streams[stream].count != 0;
    const size_t start = riff_begin(riff, "indx", "");
    RIFF_PUT(riff, WIDE_ENTRY / 4 | INDEX_OF_INDEXES, count);
    riff_put_text(riff, chunk_names[stream]);
    RIFF_PUT(riff, 0, 0, 0);
    for (const struct segment *segment = avi->segments; segment < end; segment++) {
        const uint64_t at = segment->streams[stream].index_at;
        if (segment->streams[stream].count)
            RIFF_PUT(riff, low_half(at), high_half(at), index_bytes(segment, stream),
                     (uint32_t)(segment->streams[stream].bytes / tick_bytes(avi, stream)));
    }
    riff_end(riff, start, 0);
}

static void put_stream(struct riff *riff, const struct avi *avi, uint32_t stream)
{
    const struct video *video = avi->video;
    const uint32_t tick = tick_bytes(avi, stream);
    const bool is_sound = stream == SOUND;
    const size_t list = riff_begin(riff, "LIST", "strl");
    const size_t header = riff_begin(riff, "strh", is_sound ? "auds" : "vidsI420");
    riff->size += is_sound ? 4 : 0; /* no handler */
    RIFF_PUT(riff, 0, 0, 0, is_sound ? 1 : video->scale,
             is_sound ? video->sample_rate : video->rate, 0,
             (uint32_t)(avi->streams[stream]->size / tick), avi->largest_chunk[stream], UINT32_MAX,
             is_sound ? tick : 0, 0, is_sound ? 0 : video->width | video->height << 16);
    riff_end(riff, header, 0);
    if (is_sound) {
        riff_put_pcm_format(riff, "strf", video->sample_rate, video->channels);
    } else {
        const size_t format = riff_begin(riff, "strf", "");
        RIFF_PUT(riff, BITMAP_HEADER, video->width, video->height, 1 | BITS_A_PIXEL << 16);
        riff_put_text(riff, "I420");
        RIFF_PUT(riff, tick, 0, 0, 0, 0);
        riff_end(riff, format, 0);
    }
    put_index_of_indexes(riff, avi, stream);
    riff_end(riff, list, 0);
}

static void put_header(struct riff *riff, const struct avi *avi)
{
    const struct video *video = avi->video;
    const uint32_t stream_count = video->pcm ? STREAMS : 1;
    const size_t list = riff_begin(riff, "LIST", "hdrl");
    const size_t header = riff_begin(riff, "avih", "");
    RIFF_PUT(riff, (uint32_t)(UINT64_C(1000000) * video->scale / video->rate), 0, 0,
             HAS_INDEX | IS_INTERLEAVED, avi->segments[0].streams[PICTURE].count, 0, stream_count,
             0, video->width, video->height, 0, 0, 0, 0);
    riff_end(riff, header, 0);
    for (uint32_t stream = 0; stream < stream_count; stream++)
        put_stream(riff, avi, stream);
    const size_t extension = riff_begin(riff, "LIST", "odml");
    const size_t totals = riff_begin(riff, "dmlh", "");
    RIFF_PUT(riff, video->frame_count);
    riff->size += EXTENDED_HEADER - 4;
    riff_end(riff, totals, 0);
    riff_end(riff, extension, 0);
    riff_end(riff, list, 0);
}

static struct span make_head(struct arena *arena, const struct avi *avi,
                             const struct segment *segment)
{
    const bool is_first = segment == avi->segments;
    struct riff riff = riff_new(arena, HEADER_ROOM + avi->segment_count * STREAMS * WIDE_ENTRY);
    const size_t file = riff_begin(&riff, "RIFF", is_first ? "AVI " : "AVIX");
    if (is_first)
        put_header(&riff, avi);
    riff_end(&riff, riff_begin(&riff, "LIST", "movi"),
             segment->chunk_bytes + index_bytes(segment, PICTURE) + index_bytes(segment, SOUND));
    riff_end(&riff, file, segment->chunk_bytes + segment->tail.size);
    return (struct span){riff.data, riff.size};
}

static void put_index(struct riff *riff, struct segment *segment, uint32_t stream)
{
    const uint64_t base = segment->at + segment->head.size;
    segment->streams[stream].index_at = base + segment->chunk_bytes + riff->size;
    const size_t start = riff_begin(riff, stream == PICTURE ? "ix00" : "ix01", "");
    RIFF_PUT(riff, INDEX_ENTRY / 4 | INDEX_OF_CHUNKS, segment->streams[stream].count);
    riff_put_text(riff, chunk_names[stream]);
    RIFF_PUT(riff, low_half(base), high_half(base), 0);
    for (const struct chunk *chunk = segment->chunks; chunk < segment->chunks + segment->count;
         chunk++)
        if (chunk->stream == stream)
            RIFF_PUT(riff, (uint32_t)chunk->at + RIFF_CHUNK_HEADER, chunk->size);
    riff_end(riff, start, 0);
}

/* Its offsets count from the word "movi". */
static void put_old_index(struct riff *riff, const struct segment *segment)
{
    const size_t start = riff_begin(riff, "idx1", "");
    for (size_t i = 0; i < segment->count; i++) {
        const struct chunk *chunk = &segment->chunks[i];
        riff_put_text(riff, chunk_names[chunk->stream]);
        RIFF_PUT(riff, IS_KEY_FRAME, (uint32_t)chunk->at + 4, chunk->size);
    }
    riff_end(riff, start, 0);
}

static struct span make_tail(struct arena *arena, struct segment *segment, bool is_first)
{
    struct riff riff =
        riff_new(arena, (size_t)index_bytes(segment, PICTURE) + index_bytes(segment, SOUND) +
                            (is_first ? RIFF_CHUNK_HEADER + segment->count * WIDE_ENTRY : 0));
    for (uint32_t stream = 0; stream < STREAMS; stream++)
        if (segment->streams[stream].count)
            put_index(&riff, segment, stream);
    if (is_first)
        put_old_index(&riff, segment);
    return (struct span){riff.data, riff.size};
}

static const struct chunk *chunk_at(const struct segment *segment, uint64_t at)
{
    size_t low = 0;
    for (size_t high = segment->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(segment->chunks[middle].at <= at ? &low : &high) = middle;
    }
    return &segment->chunks[low];
}

static bool copy_part(struct span bytes, uint64_t at, uint8_t *out, size_t *length)
{
    const struct span part = span_slice(bytes, at, *length);
    memcpy(out, part.data, part.size);
    *length = part.size;
    return true;
}

/* Cuts `length` at the end of the header, index or chunk in which `at` lies. */
static bool read_part(const struct avi *avi, uint64_t at, uint8_t *out, size_t *length,
                      struct error *error)
{
    const struct segment *segment = &avi->segments[avi->segment_count - 1];
    while (segment->at > at)
        segment--;
    at -= segment->at;
    if (at < segment->head.size)
        return copy_part(segment->head, at, out, length);
    at -= segment->head.size;
    if (at >= segment->chunk_bytes)
        return copy_part(segment->tail, at - segment->chunk_bytes, out, length);
    const struct chunk *chunk = chunk_at(segment, at);
    at -= chunk->at;
    if (at < RIFF_CHUNK_HEADER) {
        uint8_t bytes[RIFF_CHUNK_HEADER];
        struct riff header = {bytes, 0};
        riff_end(&header, riff_begin(&header, chunk_names[chunk->stream], ""), chunk->size);
        return copy_part((struct span){bytes, sizeof bytes}, at, out, length);
    }
    at -= RIFF_CHUNK_HEADER;
    *length = min_size(*length, (size_t)(chunk->size - at));
    return source_read(avi->streams[chunk->stream], chunk->from + at, out, *length, error);
}

static bool read_avi(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                     struct error *error)
{
    for (size_t done = 0, part = 0; done < length; done += part) {
        part = length - done;
        if (!read_part((const struct avi *)source, at + done, out + done, &part, error))
            return false;
    }
    return true;
}

const struct source *avi_wrap(struct arena *arena, const struct video *video)
{
    struct avi *avi = ARENA_NEW(arena, struct avi, 1);
    *avi = (struct avi){
        .source.read = read_avi, .video = video, .streams = {&video->frames, video->pcm}};
    divide_chunks(arena, avi);
    struct segment *const end = avi->segments + avi->segment_count;
    for (struct segment *segment = avi->segments; segment < end; segment++) {
        segment->at = avi->source.size;
        segment->head = make_head(arena, avi, segment);
        segment->tail = make_tail(arena, segment, segment == avi->segments);
        avi->source.size += segment->head.size + segment->chunk_bytes + segment->tail.size;
    }
    /* The heads keep their sizes, and can now say where everything after them lies. */
    for (struct segment *segment = avi->segments; segment < end; segment++)
        segment->head = make_head(arena, avi, segment);
    return &avi->source;
}
