/* Nero images: the sectors, then big-endian chunks that list the tracks, then where those start. */
#include "archive/disc/ripped.h"
#include "archive/disc/wrapper.h"

enum {
    FOOTER_BYTES = 12,
    CHUNK_HEADER = 8,
    CUE_BYTES = 8,
    CUE_TRACK = 1,
    CUE_INDEX = 2,
    CUE_PLACE = 4,
    DAO_HEADER = 22,
    DAO_SECTOR_SIZE = 12,
    DAO_MODE = 14,
    DAO_OFFSETS = 18, /* of the gap, INDEX 01 and the end */
    /* Lead-out, lead-in and pregap, in sectors. The first session's lead-out is the longer. */
    AFTER_FIRST_SESSION = 11400,
    AFTER_LATER_SESSION = 6900,
};

struct mode {
    uint32_t code, sector_size;
    bool is_audio;
};

static const struct mode modes[] = {
    {0x00, 2048, false}, {0x02, 2048, false}, {0x03, 2336, false},
    {0x05, 2352, false}, {0x06, 2352, false}, {0x07, 2352, true},
    {0x0F, 2448, false}, {0x10, 2448, true},  {0x11, 2448, false},
};

struct reader {
    struct arena *arena;
    const char *name;
    const struct source *sectors; /* the file up to its chunks */
    struct tracks *tracks;
    struct span cues; /* of the next session */
    bool cues_are_times;
    uint32_t sessions; /* that have been read */
    uint32_t end;      /* the address after the latest track */
    bool is_end_lost;  /* that track's entry is faulty */
};

static uint64_t big_number(struct span span, uint64_t at, uint32_t width)
{
    const uint64_t first = span_u32_big(span, at);
    return width == 8 ? first << 32 | span_u32_big(span, at + 4) : first;
}

static bool find_chunks(struct span tail, uint64_t *at)
{
    const bool is_wide = span_matches(tail, tail.size - FOOTER_BYTES, "NER5", 4);
    const uint32_t width = is_wide ? 8 : 4;
    *at = big_number(tail, tail.size - width, width);
    return is_wide || span_matches(tail, tail.size - 8, "NERO", 4);
}

/* "NERO" alone could end an Italian text. */
static bool recognise(struct arena *arena, struct ends ends)
{
    (void)arena;
    uint64_t at = 0;
    return find_chunks(ends.tail, &at) && memmem(ends.tail.data, ends.tail.size, "END!", 4);
}

/* A `sector_size` of 0 stands for that of the mode. */
static struct track *add_track(struct reader *reader, uint32_t code, uint32_t sector_size)
{
    struct track *track = tracks_add(reader->arena, reader->tracks, reader->tracks->count + 1);
    for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (mode->code == code) {
            track->is_audio = mode->is_audio;
            ripped_set_sector_size(reader->arena, track,
                                   sector_size ? sector_size : mode->sector_size);
            return track;
        }
    ripped_spoil(reader->arena, track, CAUSE_VERSION,
                 "track %u of the Nero image has the unknown mode %u", track->number, code);
    return track;
}

static void place_track(struct reader *reader, struct track *track, uint32_t address,
                        uint64_t start, uint64_t end)
{
    if (end <= start || (end - start) % track->sector_size)
        ripped_spoil(reader->arena, track, CAUSE_MALFORMED,
                     "track %u of the Nero image is not a whole number of sectors", track->number);
    track->address = address;
    if (address != ADDRESS_UNKNOWN && !reader->is_end_lost && address > reader->end)
        track->gap = address - reader->end;
    if (!track->problem)
        track_set_range(reader->arena, track, reader->sectors, reader->name, start, end - start);
    reader->is_end_lost = track->problem || address == ADDRESS_UNKNOWN;
    if (!reader->is_end_lost)
        reader->end = address + (uint32_t)((end - start) / track->sector_size);
}

/* Where a track would lie that follows the latest one after `gap`, or that opens a session. */
static uint32_t next_address(const struct reader *reader, bool opens_session, uint32_t gap)
{
    if (reader->is_end_lost)
        return ADDRESS_UNKNOWN;
    if (!opens_session)
        return reader->end + gap;
    return reader->end + (reader->sessions == 0   ? 0
                          : reader->sessions == 1 ? AFTER_FIRST_SESSION
                                                  : AFTER_LATER_SESSION);
}

/* Descriptions of CUES differ on whether its times are BCD, so the offsets have the first word. */
static uint32_t cued_address(const struct reader *reader, uint32_t number, uint32_t expected)
{
    for (size_t at = 0; span_has(reader->cues, at, CUE_BYTES); at += CUE_BYTES) {
        const uint8_t *cue = reader->cues.data + at;
        if (ripped_from_bcd(cue[CUE_TRACK]) != number || cue[CUE_INDEX] != 1)
            continue;
        if (!reader->cues_are_times) {
            const uint32_t address = span_u32_big(reader->cues, at + CUE_PLACE);
            return address <= INT32_MAX ? address : expected;
        }
        const uint8_t *time = cue + CUE_PLACE + 1;
        const uint32_t plain = ripped_sectors(time[0], time[1], time[2]);
        const uint32_t bcd = ripped_sectors(ripped_from_bcd(time[0]), ripped_from_bcd(time[1]),
                                            ripped_from_bcd(time[2]));
        return plain - RIPPED_PREGAP == expected || bcd < RIPPED_PREGAP ? expected
                                                                        : bcd - RIPPED_PREGAP;
    }
    return expected;
}

static void read_disc_at_once(struct reader *reader, struct span chunk, uint32_t width)
{
    const uint32_t stride = DAO_OFFSETS + 3 * width;
    for (size_t at = DAO_HEADER; span_has(chunk, at, stride); at += stride) {
        const uint32_t sector_size = span_u32_big(chunk, at + DAO_SECTOR_SIZE) >> 16;
        const uint64_t gap_start = big_number(chunk, at + DAO_OFFSETS, width);
        const uint64_t start = big_number(chunk, at + DAO_OFFSETS + width, width);
        const uint64_t end = big_number(chunk, at + stride - width, width);
        struct track *track = add_track(reader, span_u8(chunk, at + DAO_MODE), sector_size);
        const uint64_t gap = start > gap_start ? (start - gap_start) / track->sector_size : 0;
        const uint32_t expected = next_address(reader, at == DAO_HEADER, (uint32_t)gap);
        place_track(reader, track, cued_address(reader, track->number, expected), start, end);
        track_set_gap(reader->arena, track, reader->sectors, start, min_size(gap, track->gap));
    }
    reader->cues = (struct span){0};
    reader->sessions++;
}

/* The recorder puts a pregap before each such track. It is not stored, and the stated addresses
 * may leave it out as well. */
static void read_track_at_once(struct reader *reader, struct span chunk, uint32_t width,
                               uint32_t stride)
{
    for (size_t at = 0; span_has(chunk, at, stride); at += stride) {
        const struct span entry = span_slice(chunk, at, stride);
        const uint64_t start = big_number(entry, 0, width);
        const uint64_t length = big_number(entry, width, width);
        const struct span rest = span_from(entry, 2 * (uint64_t)width);
        const uint32_t stated = span_u32_big(rest, 4); /* 0 in TINF, which has none */
        struct track *track = add_track(reader, span_u32_big(rest, 0), 0);
        const uint32_t earliest =
            next_address(reader, false, track->number > 1 ? RIPPED_PREGAP : 0);
        const uint32_t address = stated >= earliest && stated <= INT32_MAX
                                     ? stated
                                     : next_address(reader, at == 0, RIPPED_PREGAP);
        place_track(reader, track, address, start, start + length);
        /* The headers of raw sectors are better evidence. */
        if (!track->is_audio && track->sector_size >= SECTOR_RAW)
            track->address = ADDRESS_UNKNOWN;
    }
    reader->sessions++;
}

/* Entries of ETN2 are described with 32 bytes and with 28. */
static uint32_t wide_stride(struct span chunk)
{
    const bool second_follows =
        big_number(chunk, 28, 8) == big_number(chunk, 0, 8) + big_number(chunk, 8, 8);
    return chunk.size % 28 == 0 && (chunk.size % 32 || second_follows) ? 28 : 32;
}

static bool is_chunk(struct span chunks, const char *name)
{
    return span_matches(chunks, 0, name, 4);
}

static void read_chunks(struct reader *reader, struct span chunks)
{
    while (chunks.size >= CHUNK_HEADER && !is_chunk(chunks, "END!")) {
        const struct span chunk = span_slice(chunks, CHUNK_HEADER, span_u32_big(chunks, 4));
        if (is_chunk(chunks, "CUES") || is_chunk(chunks, "CUEX")) {
            reader->cues = chunk;
            reader->cues_are_times = is_chunk(chunks, "CUES");
        } else if (is_chunk(chunks, "DAOI"))
            read_disc_at_once(reader, chunk, 4);
        else if (is_chunk(chunks, "DAOX"))
            read_disc_at_once(reader, chunk, 8);
        else if (is_chunk(chunks, "TINF"))
            read_track_at_once(reader, chunk, 4, 12);
        else if (is_chunk(chunks, "ETNF"))
            read_track_at_once(reader, chunk, 4, 20);
        else if (is_chunk(chunks, "ETN2"))
            read_track_at_once(reader, chunk, 8, wide_stride(chunk));
        chunks = span_from(chunks, CHUNK_HEADER + chunk.size);
    }
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    const struct source *file = image->file;
    struct span footer;
    struct span chunks;
    uint64_t at = 0;
    if (!source_load(arena, file, file->size - FOOTER_BYTES, FOOTER_BYTES, &footer, error))
        return false;
    if (!find_chunks(footer, &at) || at >= file->size)
        return fail(error, CAUSE_TRUNCATED,
                    "the Nero image has lost bytes: its table of tracks should lie past its end");
    if (!ripped_load_table(arena, file, at, &chunks, error))
        return false;
    struct reader reader = {.arena = arena,
                            .name = image->name,
                            .sectors = source_slice(arena, file, 0, at),
                            .tracks = tracks};
    read_chunks(&reader, chunks);
    return tracks->count ||
           fail(error, CAUSE_MALFORMED, "the Nero image has no table of tracks where its end says");
}

const struct wrapper nrg_wrapper = {recognise, read_tracks, NULL};
