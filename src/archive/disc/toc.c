/* cdrdao images: a sheet that strings each track from parts of files and runs of zeros. */
#include "archive/disc/music_file.h"
#include "archive/disc/parts.h"
#include "archive/disc/ripped.h"
#include "archive/disc/sector_form.h"
#include "archive/disc/toc_sheet.h"
#include "archive/disc/wrapper.h"
#include "base/limits.h"
#include "base/text.h"

/* Some sheets skip it by an offset. */
enum { WAVE_HEADER_BYTES = 44 };

struct file {
    const struct member *part;  /* NULL with `error` */
    const struct source *bytes; /* NULL until it is opened */
    bool is_music;
    struct error error;
};

struct reader {
    struct arena *arena;
    const struct placed *image;
    struct toc_sheet sheet;
    struct file *files;
    uint64_t zeros; /* bytes of them in all tracks so far */
};

/* A track while its pieces are joined. */
struct string {
    const struct source *bytes; /* up to the first fault */
    uint64_t length;            /* as it should be */
    uint64_t gap;               /* bytes before INDEX 01 */
    bool is_length_lost;
    bool has_big_endian, has_little_endian;
    bool has_stored_gap, is_gap_big_endian;
};

static bool recognise(struct arena *arena, struct ends ends)
{
    return ripped_text_starts_with(ends.head, "/CcTt") &&
           toc_sheet_begins(arena, text_decode_file(arena, ends.head, "CP1252"),
                            ends.head.size == ENDS_HEAD_BYTES);
}

static bool read_sheet(struct reader *reader, struct error *error)
{
    struct toc_sheet *sheet = &reader->sheet;
    char *text = NULL;
    if (!sheet_read_text(reader->arena, reader->image, &text, error))
        return false;
    toc_sheet_parse(reader->arena, text, sheet);
    reader->files = ARENA_NEW(reader->arena, struct file, sheet->file_count);
    for (uint32_t i = 0; i < sheet->file_count; i++) {
        const struct part_name name = {sheet->files[i], NULL, i, sheet->file_count};
        reader->files[i].part =
            part_find(reader->arena, reader->image, name, &reader->files[i].error);
    }
    return sheet->track_count || fail(error, CAUSE_MALFORMED, "the TOC sheet has no TRACK");
}

static void append(struct arena *arena, struct string *string, const struct source *bytes)
{
    string->bytes = string->bytes ? source_join(arena, string->bytes, bytes) : bytes;
}

static void append_zeros(struct reader *reader, struct string *string, struct track *track,
                         uint64_t length)
{
    reader->zeros += length;
    if (reader->zeros > LIMIT_SILENT_BYTES) {
        reader->zeros -= length;
        ripped_spoil(reader->arena, track, CAUSE_LIMIT,
                     "the silence in the TOC sheet is past the limit of %d bytes",
                     LIMIT_SILENT_BYTES);
    }
    string->length += length;
    if (track->problem || !length)
        return;
    append(reader->arena, string, ripped_zeros(reader->arena, length));
}

/* A file with a header is known by it. One that only has such a name is refused, not played raw. */
static bool open_bytes(struct reader *reader, struct file *file)
{
    static const char *const extensions[] = {".wav", ".flac", ".ogg", ".mp3", ".ape"};
    const char *extension = strrchr(file->part->name, '.');
    uint8_t bytes[MUSIC_MAGIC_BYTES];
    struct span head;
    if (!source_peek(file->part->file, 0, bytes, sizeof bytes, &head, &file->error))
        return false;
    file->is_music = music_file_has_magic(head);
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        file->is_music |= text_compare_folded(extension, extensions[i]) == 0;
    return file->is_music
               ? music_file_open(reader->arena, reader->image->cache, file->part, &file->bytes,
                                 &file->error)
               : part_open(reader->arena, reader->image, file->part, &file->bytes, &file->error);
}

static bool open_file(struct reader *reader, struct file *file)
{
    if (!file->part || file->bytes || open_bytes(reader, file))
        return file->part != NULL;
    if (error_is_transient(&file->error))
        arena_abandon(reader->arena, &file->error);
    file->part = NULL;
    return false;
}

static void append_file(struct reader *reader, struct string *string, struct track *track,
                        const struct toc_piece *piece)
{
    struct file *file = &reader->files[piece->file];
    if (!open_file(reader, file)) {
        ripped_spoil(reader->arena, track, file->error.cause, "%s", file->error.text);
        string->length += piece->length;
        string->is_length_lost |= !piece->length;
        return;
    }
    if (file->is_music && piece->skipped > WAVE_HEADER_BYTES)
        ripped_spoil(reader->arena, track, CAUSE_VERSION,
                     "track %u of the TOC sheet gives a byte offset into \"%s\", which is not raw",
                     track->number, file->part->name);
    const uint64_t start = piece->start + (file->is_music ? 0 : piece->skipped);
    const bool has_rest = start < file->bytes->size;
    const uint64_t rest = has_rest ? file->bytes->size - start : track->sector_size;
    /* Music may end within a sector, but data that does is cut short. */
    const uint64_t length = piece->length     ? piece->length
                            : track->is_audio ? rest
                                              : align_up(rest, track->sector_size);
    if (string->length < string->gap) {
        string->has_stored_gap = true;
        string->is_gap_big_endian = track->is_audio && file->is_music == piece->is_swapped;
    }
    string->length += length;
    string->is_length_lost |= !piece->length && (!has_rest || length != rest);
    if (string->length > string->gap)
        *(file->is_music == piece->is_swapped ? &string->has_big_endian
                                              : &string->has_little_endian) = true;
    if (track->problem)
        return;
    track_set_range(reader->arena, track, file->bytes, file->part->name, start, length);
    append(reader->arena, string, track->bytes);
}

static struct string join_pieces(struct reader *reader, const struct toc_track *stated,
                                 struct track *track)
{
    struct string string = {.gap = stated->gap_pieces
                                       ? UINT64_MAX
                                       : (uint64_t)stated->gap_sectors * track->sector_size};
    for (uint32_t i = 0; i < stated->piece_count; i++) {
        const struct toc_piece *piece = &reader->sheet.pieces[stated->first_piece + i];
        if (piece->is_zeros)
            append_zeros(reader, &string, track, piece->length);
        else
            append_file(reader, &string, track, piece);
        if (i + 1 == stated->gap_pieces)
            string.gap = align_up(string.length, track->sector_size);
    }
    append_zeros(reader, &string, track,
                 align_up(string.length, track->sector_size) - string.length);
    return string;
}

/* Returns its sectors from INDEX 01 on, or 0 if that is not known. */
static uint64_t read_track(struct reader *reader, const struct toc_track *stated,
                           struct track *track)
{
    struct arena *arena = reader->arena;
    track->is_audio = stated->is_audio;
    if (stated->faulty_line)
        ripped_spoil(arena, track, CAUSE_MALFORMED,
                     "line %u of the TOC sheet, in track %u, cannot be read", stated->faulty_line,
                     track->number);
    if (stated->faulty_line || !ripped_set_sector_size(arena, track, stated->sector_size))
        return 0;
    const struct string string = join_pieces(reader, stated, track);
    track->bytes = NULL;
    if (string.gap >= string.length) {
        ripped_spoil(arena, track, CAUSE_MALFORMED,
                     "track %u of the TOC sheet has nothing after its START", track->number);
        return 0;
    }
    track->gap = (uint32_t)(string.gap / track->sector_size);
    track->is_big_endian = track->is_audio && string.has_big_endian;
    if (track->is_big_endian && string.has_little_endian)
        ripped_spoil(arena, track, CAUSE_VERSION,
                     "track %u of the TOC sheet joins files of both byte orders, which is not "
                     "read; convert them all to WAVE",
                     track->number);
    else if (string.bytes && string.bytes->size > string.gap)
        track->bytes =
            source_slice(arena, string.bytes, string.gap, string.bytes->size - string.gap);
    if (track->bytes && string.has_stored_gap && string.is_gap_big_endian == track->is_big_endian)
        track_set_gap(arena, track, string.bytes, string.gap, track->gap);
    return string.is_length_lost ? 0 : (string.length - string.gap) / track->sector_size;
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    struct reader reader = {.arena = arena, .image = image};
    if (!read_sheet(&reader, error))
        return false;
    uint64_t end = 0;
    for (uint32_t i = 0; i < reader.sheet.track_count; i++) {
        struct track *track = tracks_add(arena, tracks, i + 1);
        const uint64_t length = read_track(&reader, &reader.sheet.tracks[i], track);
        const uint64_t address = end + (i || track->is_audio ? track->gap : 0);
        /* A sheet is one session and does not say which, but the headers of raw sectors do. */
        const bool has_headers =
            !track->is_audio && sector_form_bare_size(track->sector_size) == SECTOR_RAW;
        if (address < ADDRESS_UNKNOWN && !has_headers)
            track->address = (uint32_t)address;
        if (i == 0 && reader.sheet.file_count && reader.files[0].part)
            tracks->data_name = reader.files[0].part->name;
        end = length ? address + length : ADDRESS_UNKNOWN;
    }
    return true;
}

static bool find_parts(struct arena *arena, const struct placed *image, struct members *parts,
                       struct error *error)
{
    struct reader reader = {.arena = arena, .image = image};
    if (!read_sheet(&reader, error))
        return false;
    for (uint32_t i = 0; i < reader.sheet.file_count; i++)
        ripped_add_part(arena, parts, reader.files[i].part);
    return true;
}

const struct wrapper toc_wrapper = {recognise, read_tracks, find_parts};
