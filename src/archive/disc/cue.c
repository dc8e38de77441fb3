/* A cue sheet: which stretch of which file is each track of a disc. */
#include "archive/disc/cue_sheet.h"
#include "archive/disc/music_file.h"
#include "archive/disc/parts.h"
#include "archive/disc/ripped.h"
#include "archive/disc/sector_form.h"
#include "archive/disc/wrapper.h"
#include "base/text.h"

/* The file whose tracks are being laid out, in order. */
struct opened {
    const struct cue_file *row;
    const char *name;
    const struct source *bytes; /* NULL with `problem` */
    struct error problem;
    bool is_music_file;
    uint32_t subchannel_bytes; /* as its data track shows, whatever the sheet says */
    /* The last time that is known, where it lies in the file, and the sector size from there. */
    uint32_t sector, sector_size;
    uint64_t at;
};

struct reading {
    struct arena *arena;
    const struct placed *image;
    struct cue_sheet sheet;
    const struct member *parts[2 * MOST_TRACKS];
    struct opened file;
};

static bool recognise(struct arena *arena, struct ends ends)
{
    return text_file_may_hold(ends.head, "track") &&
           cue_sheet_begins(text_decode_file(arena, ends.head, "CP1252"));
}

static bool read_sheet(struct reading *reading, struct error *error)
{
    char *text = NULL;
    if (!sheet_read_text(reading->arena, reading->image, &text, error))
        return false;
    cue_sheet_parse(reading->arena, text, &reading->sheet);
    return true;
}

static const struct member *find_part(struct reading *reading, const struct cue_file *row,
                                      struct error *error)
{
    const struct cue_sheet *sheet = &reading->sheet;
    const uint32_t index = (uint32_t)(row - sheet->files);
    if (row->problem) {
        *error = *row->problem;
        return NULL;
    }
    const struct member *part = part_find(
        reading->arena, reading->image,
        (struct part_name){.stored = row->name, .index = index, .count = sheet->file_count}, error);
    for (uint32_t i = 0; part && i < index; i++) {
        if (reading->parts[i] == part &&
            text_compare_folded(sheet->files[i].name, row->name) != 0) {
            fail(error, CAUSE_MISSING,
                 "the sheet names \"%s\", which is not beside it; \"%s\" is another of its files",
                 row->name, part->name);
            return NULL;
        }
    }
    return reading->parts[index] = part;
}

static bool find_parts(struct arena *arena, const struct placed *image, struct members *parts,
                       struct error *error)
{
    struct reading reading = {.arena = arena, .image = image};
    if (!read_sheet(&reading, error))
        return false;
    for (uint32_t i = 0; i < reading.sheet.count; i++) {
        const struct cue_file *row = reading.sheet.tracks[i].start.file;
        if (!row || reading.parts[row - reading.sheet.files])
            continue;
        ripped_add_part(arena, parts, find_part(&reading, row, error));
    }
    return true;
}

/* Sheets call a FLAC file WAVE, and a WAVE file BINARY, so its content decides first. */
static bool open_bytes(struct reading *reading, struct opened *file, struct error *error)
{
    const struct member *part = find_part(reading, file->row, error);
    uint8_t bytes[MUSIC_MAGIC_BYTES];
    struct span head;
    if (!part || !source_peek(part->file, 0, bytes, sizeof bytes, &head, error))
        return false;
    file->name = part->name;
    file->is_music_file = music_file_has_magic(head);
    for (const char *const *type =
             (const char *const[]){"WAVE", "AIFF", "FLAC", "MP3", "OGG", NULL};
         *type; type++)
        file->is_music_file |=
            text_compare_folded(file->row->type, *type) == 0 && !sector_has_sync(head);
    return file->is_music_file
               ? music_file_open(reading->arena, reading->image->cache, part, &file->bytes, error)
               : part_open(reading->arena, reading->image, part, &file->bytes, error);
}

static void open_file(struct reading *reading, const struct cue_file *row)
{
    struct opened *file = &reading->file;
    const uint32_t subchannel_bytes = file->subchannel_bytes;
    *file = (struct opened){.row = row};
    if (!open_bytes(reading, file, &file->problem)) {
        file->bytes = NULL;
        if (error_is_transient(&file->problem))
            arena_abandon(reading->arena, &file->problem);
    } else if (!file->is_music_file && file->bytes->size % (SECTOR_RAW + subchannel_bytes) == 0) {
        /* The files of one rip are alike, and music has no sync pattern to show it. */
        file->subchannel_bytes = subchannel_bytes;
    }
}

static uint64_t offset_of(const struct opened *file, uint32_t sector, uint32_t sector_size)
{
    return file->at + (uint64_t)(sector - file->sector) *
                          (file->sector_size ? file->sector_size : sector_size);
}

static uint32_t find_sector_size(struct reading *reading, const struct cue_track *row,
                                 uint32_t first)
{
    struct opened *file = &reading->file;
    struct sector_form form;
    struct error error;
    if (row->is_audio)
        return file->is_music_file      ? SECTOR_RAW
               : file->subchannel_bytes ? SECTOR_RAW + file->subchannel_bytes
                                        : row->sector_size;
    const uint64_t start = offset_of(file, first, row->sector_size) +
                           (uint64_t)(row->start.sector - first) * row->sector_size;
    if (!sector_form_find(file->bytes, start, row->sector_size, &form, &error)) {
        if (error_is_transient(&error))
            arena_abandon(reading->arena, &error);
        return row->sector_size;
    }
    file->subchannel_bytes = form.size - sector_form_bare_size(form.size);
    return form.size;
}

/* Where a track's stored sectors begin, if that is known. */
static struct cue_time first_time(const struct cue_track *row)
{
    return row->gap.file || row->has_bad_index ? row->gap : row->start;
}

/* A track runs to the next one's first sector in the same file, or else to the file's end. */
static void set_range(struct reading *reading, const struct cue_track *row, struct track *track)
{
    const struct opened *file = &reading->file;
    const struct cue_track *next = row + 1;
    const bool is_last = next == reading->sheet.tracks + reading->sheet.count;
    const struct cue_time end = is_last ? (struct cue_time){0} : first_time(next);
    const uint64_t rest = file->bytes->size > file->at ? file->bytes->size - file->at : 0;
    const bool has_end = end.file == file->row && end.sector > row->start.sector;
    uint64_t length = align_up(rest ? rest : 1, file->is_music_file ? 1 : track->sector_size);
    if (has_end)
        length = (uint64_t)(end.sector - row->start.sector) * track->sector_size;
    track_set_range(reading->arena, track, file->bytes, file->name, file->at, length);
    if (has_end || is_last || (end.file ? end.file : next->file) != file->row)
        return;
    /* The files of a data track say themselves where they end. */
    struct error error;
    fail(&error, CAUSE_MALFORMED,
         "the end of track %u is unknown, since the times of track %u of the cue sheet %s",
         row->number, next->number, end.file ? "go backwards" : "cannot be read");
    track_set_problem(reading->arena, track, &error);
    track->bytes = track->is_audio ? NULL : track->bytes;
}

/* A gap may be stored at the end of the file before. */
static uint32_t stored_gap(const struct opened *before, const struct cue_track *row)
{
    if (row->gap.file == row->start.file)
        return row->start.sector - row->gap.sector;
    if (row->start.file == before->row)
        return 0;
    const uint64_t sectors =
        before->bytes && before->sector_size && before->bytes->size > before->at
            ? before->sector + (before->bytes->size - before->at) / before->sector_size
            : 0;
    const bool is_split = row->gap.file == before->row && sectors > row->gap.sector;
    return row->start.sector + (is_split ? (uint32_t)(sectors - row->gap.sector) : 0);
}

/* Of a track that has been laid out, and whose file follows `before` or is the same. */
static void keep_gap(struct reading *reading, const struct opened *before,
                     const struct cue_track *row, struct track *track)
{
    const struct opened *file = &reading->file;
    const uint32_t stored = track->gap - row->unstored_gap;
    const uint32_t here = (uint32_t)min_size(stored, row->start.sector);
    track_set_gap(reading->arena, track, file->bytes, file->at, here);
    if (stored == here || before->sector_size != track->sector_size ||
        row->gap.sector < before->sector)
        return;
    const struct source *end = track->stored_gap;
    const struct source *start =
        source_slice(reading->arena, before->bytes, offset_of(before, row->gap.sector, 0),
                     (uint64_t)(stored - here) * track->sector_size);
    track->stored_gap = end ? source_join(reading->arena, start, end) : start;
}

static void read_track(struct reading *reading, const struct cue_track *row, struct track *track)
{
    struct opened *file = &reading->file;
    const struct opened before = *file;
    struct error error;
    track->is_audio = row->is_audio;
    track->flags = row->flags;
    track->problem = row->problem;
    if (!row->start.file)
        return;
    track->gap = row->unstored_gap + stored_gap(file, row);
    if (row->start.file != file->row)
        open_file(reading, row->start.file);
    if (!file->bytes) {
        track_set_problem(reading->arena, track, &file->problem);
        return;
    }
    const uint32_t first = row->gap.file == file->row ? row->gap.sector : row->start.sector;
    if (file->sector_size && first <= file->sector) {
        fail(&error, CAUSE_MALFORMED, "the times of track %u of the cue sheet go backwards",
             row->number);
        track_set_problem(reading->arena, track, &error);
        return;
    }
    track->sector_size = find_sector_size(reading, row, first);
    track->is_big_endian =
        !file->is_music_file && text_compare_folded(file->row->type, "MOTOROLA") == 0;
    file->at = offset_of(file, first, track->sector_size) +
               (uint64_t)(row->start.sector - first) * track->sector_size;
    file->sector = row->start.sector;
    file->sector_size = track->sector_size;
    if (row->problem)
        return;
    set_range(reading, row, track);
    keep_gap(reading, &before, row, track);
}

static size_t count_high_bytes(struct span bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < bytes.size; i++)
        count += bytes.data[i] >= 0x80;
    return count;
}

/* A file name is sought in both encodings, but a tag must be shown in one: UTF-8 if that is valid.
 */
static bool add_tags(struct reading *reading, struct tracks *tracks, struct error *error)
{
    struct arena *arena = reading->arena;
    const struct source *file = reading->image->file;
    struct cue_sheet *sheet = &reading->sheet;
    struct span bytes;
    if (!source_load(arena, file, 0, (size_t)file->size, &bytes, error))
        return false;
    char *text = text_decode_file(arena, bytes, "UTF-8");
    const size_t kept = count_high_bytes((struct span){(const uint8_t *)text, strlen(text)});
    if (kept && kept == count_high_bytes(bytes)) {
        sheet = ARENA_NEW(arena, struct cue_sheet, 1);
        cue_sheet_parse(arena, text, sheet);
    }
    struct tags *tags = ARENA_NEW(arena, struct tags, tracks->count);
    for (uint32_t i = 0; i < tracks->count; i++) {
        const struct tags *own = &sheet->tracks[i].tags;
        tags[i] = (struct tags){own->title, own->artist ? own->artist : sheet->tags.artist,
                                sheet->tags.title};
        tracks->items[i].tags = &tags[i];
    }
    return true;
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    struct reading reading = {.arena = arena, .image = image};
    if (!read_sheet(&reading, error))
        return false;
    for (uint32_t i = 0; i < reading.sheet.count; i++) {
        const struct cue_track *row = &reading.sheet.tracks[i];
        struct track *track = tracks_add(arena, tracks, row->number);
        read_track(&reading, row, track);
        if (track->bytes && !track->is_audio && tracks->data_name == image->name)
            tracks->data_name = reading.file.name;
    }
    return add_tags(&reading, tracks, error);
}

const struct wrapper cue_wrapper = {recognise, read_tracks, find_parts};
