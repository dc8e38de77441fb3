/* Alcohol images: a binary table of sessions and tracks, with the sectors in an MDF beside it. */
#include "archive/disc/parts.h"
#include "archive/disc/ripped.h"
#include "archive/disc/wrapper.h"
#include "base/limits.h"
#include "base/text.h"

enum {
    HEADER_VERSION = 0x10,
    HEADER_MEDIUM = 0x12,
    HEADER_SESSION_COUNT = 0x14,
    HEADER_SESSIONS = 0x50,
    FIRST_DVD_MEDIUM = 0x10,

    SESSION_BYTES = 0x18,
    SESSION_BLOCK_COUNT = 0x0A,
    SESSION_BLOCKS = 0x14,

    BLOCK_BYTES = 0x50,
    BLOCK_MODE = 0x00,
    BLOCK_POINT = 0x04, /* a track's number, or from 0xA0 a fact about the session */
    BLOCK_TIME = 0x09,
    BLOCK_LENGTHS = 0x0C, /* where those of the gap and the track are; on a DVD, the track's */
    BLOCK_SECTOR_SIZE = 0x10,
    BLOCK_ADDRESS = 0x24,
    BLOCK_OFFSET = 0x28, /* of INDEX 01 in the MDF */
    BLOCK_NAME_COUNT = 0x30,
    BLOCK_NAMES = 0x34,
    MODE_MASK = 7,
    MODE_AUDIO = 1,

    NAME_BYTES = 0x10,
    NAME_IS_WIDE = 4,
};

struct sheet {
    struct span bytes;
    struct span blocks[MOST_TRACKS]; /* of the tracks; short where the file is cut */
    uint32_t count;
    const char *names[MOST_TRACKS]; /* of the files, each once */
    uint32_t name_count;
};

/* Version 2 is encrypted. */
static bool recognise(struct arena *arena, struct ends ends)
{
    (void)arena;
    return span_matches(ends.head, 0, "MEDIA DESCRIPTOR", 16) &&
           span_u8(ends.head, HEADER_VERSION) < 2;
}

/* A large image is split among several files. */
static uint32_t count_files(struct span block)
{
    const uint32_t count = span_u32(block, BLOCK_NAME_COUNT);
    return count >= 1 && count <= MOST_TRACKS ? count : 1;
}

static const char *stored_name(struct arena *arena, struct span bytes, struct span block,
                               uint32_t number)
{
    const uint64_t names = span_u32(block, BLOCK_NAMES);
    const struct span entry = span_slice(bytes, names + (uint64_t)number * NAME_BYTES, NAME_BYTES);
    const struct span text = span_slice(bytes, span_u32(entry, 0), LIMIT_PATH_BYTES);
    const uint32_t width = span_u8(entry, NAME_IS_WIDE) ? 2 : 1;
    size_t length = 0;
    while (span_uint(text, length, width))
        length += width;
    if (!names || !span_u32(entry, 0) || !length || length == text.size)
        return "*.mdf";
    return text_decode(arena, span_slice(text, 0, length), width == 2 ? "UTF-16LE" : "CP1252", '_');
}

/* Which of the sheet's files that is. A new one is added. */
static uint32_t file_index(struct arena *arena, struct sheet *sheet, struct span block,
                           uint32_t number)
{
    const char *name = stored_name(arena, sheet->bytes, block, number);
    for (uint32_t i = 0; i < sheet->name_count; i++)
        if (strcmp(sheet->names[i], name) == 0)
            return i;
    if (sheet->name_count == MOST_TRACKS)
        arena_over_limit(arena, "files of one disc", MOST_TRACKS);
    sheet->names[sheet->name_count] = name;
    return sheet->name_count++;
}

static void add_session(struct arena *arena, struct sheet *sheet, struct span session)
{
    const uint64_t first = span_u32(session, SESSION_BLOCKS);
    for (uint64_t i = 0; i < span_u8(session, SESSION_BLOCK_COUNT); i++) {
        const struct span block = span_slice(sheet->bytes, first + i * BLOCK_BYTES, BLOCK_BYTES);
        const uint8_t point = span_u8(block, BLOCK_POINT);
        if (point < 1 || point > MOST_TRACKS)
            continue;
        if (sheet->count == MOST_TRACKS)
            arena_over_limit(arena, "tracks on one disc", MOST_TRACKS);
        sheet->blocks[sheet->count++] = block;
        for (uint32_t k = 0; k < count_files(block); k++)
            file_index(arena, sheet, block, k);
    }
}

static bool read_sheet(struct arena *arena, const struct placed *image, struct sheet *sheet,
                       struct error *error)
{
    if (!ripped_load_table(arena, image->file, 0, &sheet->bytes, error))
        return false;
    const uint64_t first = span_u32(sheet->bytes, HEADER_SESSIONS);
    const size_t count = min_size(span_u16(sheet->bytes, HEADER_SESSION_COUNT), MOST_TRACKS);
    for (size_t i = 0; i < count; i++)
        add_session(arena, sheet,
                    span_slice(sheet->bytes, first + i * SESSION_BYTES, SESSION_BYTES));
    return sheet->count ||
           fail(error, CAUSE_MALFORMED, "the MDS file lists no track; it is damaged or cut short");
}

/* A '*' stands for the sheet's own name. */
static const struct member *find_file(struct arena *arena, const struct placed *image,
                                      const struct sheet *sheet, uint32_t index,
                                      struct error *error)
{
    const char *name = sheet->names[index];
    struct part_name part = {.index = index, .count = sheet->name_count};
    if (name[0] == '*')
        part.extension = name + 1;
    else
        part.stored = name;
    return part_find(arena, image, part, error);
}

struct opened {
    const struct source *bytes;
    const char *name;
    struct error error;
};

static struct opened *open_files(struct arena *arena, const struct placed *image,
                                 const struct sheet *sheet)
{
    struct opened *files = ARENA_NEW(arena, struct opened, sheet->name_count);
    for (uint32_t i = 0; i < sheet->name_count; i++) {
        struct opened *file = &files[i];
        const struct member *part = find_file(arena, image, sheet, i, &file->error);
        if (part && part_open(arena, image, part, &file->bytes, &file->error))
            file->name = part->name;
        else if (error_is_transient(&file->error))
            arena_abandon(arena, &file->error);
    }
    return files;
}

/* The time is the surer of the two, as some writers count the address from the first pregap. */
static uint32_t address_of(struct span block)
{
    const uint32_t address = span_u32(block, BLOCK_ADDRESS);
    const uint32_t time = ripped_sectors(span_u8(block, BLOCK_TIME), span_u8(block, BLOCK_TIME + 1),
                                         span_u8(block, BLOCK_TIME + 2));
    return time == address && time >= RIPPED_PREGAP ? time - RIPPED_PREGAP : address;
}

static struct span lengths_of(const struct sheet *sheet, uint32_t index)
{
    const uint32_t at = span_u32(sheet->blocks[index], BLOCK_LENGTHS);
    return span_slice(sheet->bytes, at, at ? 8 : 0);
}

/* In sectors, or 0 if it is not stated. It may take in the next track's gap, which is cut off. */
static uint32_t length_of(const struct sheet *sheet, uint32_t index)
{
    if (span_u16(sheet->bytes, HEADER_MEDIUM) >= FIRST_DVD_MEDIUM)
        return span_u32(sheet->blocks[index], BLOCK_LENGTHS);
    const uint32_t length = span_u32(lengths_of(sheet, index), 4);
    if (index + 1 == sheet->count)
        return length;
    const uint64_t address = address_of(sheet->blocks[index]);
    const uint64_t next = address_of(sheet->blocks[index + 1]);
    const uint32_t gap = span_u32(lengths_of(sheet, index + 1), 0);
    return address + length == next && gap < length ? length - gap : length;
}

static uint64_t offset_of(struct span block)
{
    return span_u64(block, BLOCK_OFFSET);
}

/* A gap is stored if the file has room for it after the track before. */
static uint64_t stored_gap(struct arena *arena, struct sheet *sheet, uint32_t index,
                           const struct track *track)
{
    if (!index)
        return 0;
    const struct span block = sheet->blocks[index], before = sheet->blocks[index - 1];
    const uint64_t end = file_index(arena, sheet, before, 0) != file_index(arena, sheet, block, 0)
                             ? 0
                             : offset_of(before) + (uint64_t)length_of(sheet, index - 1) *
                                                       span_u16(before, BLOCK_SECTOR_SIZE);
    const uint64_t room = offset_of(block) > end ? offset_of(block) - end : 0;
    return min_size(room / track->sector_size, track->gap);
}

static void set_bytes(struct arena *arena, struct sheet *sheet, const struct opened *files,
                      uint32_t index, struct track *track)
{
    const struct span block = sheet->blocks[index];
    const struct source *bytes = NULL;
    const char *name = NULL;
    for (uint32_t i = 0; i < count_files(block); i++) {
        const struct opened *file = &files[file_index(arena, sheet, block, i)];
        if (!file->name) {
            track_set_problem(arena, track, &file->error);
            return;
        }
        bytes = bytes ? source_join(arena, bytes, file->bytes) : file->bytes;
        name = file->name;
    }
    const uint64_t start = offset_of(block);
    const uint32_t length = length_of(sheet, index);
    if (length) {
        track_set_range(arena, track, bytes, name, start, (uint64_t)length * track->sector_size);
        track_set_gap(arena, track, bytes, start, stored_gap(arena, sheet, index, track));
        return;
    }
    ripped_spoil(arena, track, CAUSE_MALFORMED,
                 "the MDS file has no length for track %u; it is damaged or cut short",
                 track->number);
    /* A file system says itself where its files end. */
    if (index == 0 && !track->is_audio && bytes && start < bytes->size)
        track->bytes = source_slice(arena, bytes, start, bytes->size - start);
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    struct sheet sheet = {0};
    if (!read_sheet(arena, image, &sheet, error))
        return false;
    const struct opened *files = open_files(arena, image, &sheet);
    if (files[0].name)
        tracks->data_name = files[0].name;
    for (uint32_t i = 0; i < sheet.count; i++) {
        const struct span block = sheet.blocks[i];
        struct track *track = tracks_add(arena, tracks, span_u8(block, BLOCK_POINT));
        track->is_audio = (span_u8(block, BLOCK_MODE) & MODE_MASK) == MODE_AUDIO;
        if (block.size < BLOCK_BYTES) {
            ripped_spoil(arena, track, CAUSE_TRUNCATED, "the MDS file is cut short at track %u",
                         track->number);
            continue;
        }
        track->address = address_of(block);
        track->gap = i ? span_u32(lengths_of(&sheet, i), 0) : 0;
        if (ripped_set_sector_size(arena, track, span_u16(block, BLOCK_SECTOR_SIZE)))
            set_bytes(arena, &sheet, files, i, track);
    }
    return true;
}

static bool find_parts(struct arena *arena, const struct placed *image, struct members *parts,
                       struct error *error)
{
    struct sheet sheet = {0};
    if (!read_sheet(arena, image, &sheet, error))
        return false;
    for (uint32_t i = 0; i < sheet.name_count; i++)
        ripped_add_part(arena, parts, find_file(arena, image, &sheet, i, error));
    return true;
}

const struct wrapper mds_wrapper = {recognise, read_tracks, find_parts};
