#include "repack/disc_files.h"

#include "media/sectors.h"

#include <inttypes.h>

enum { SUBMODE_AT = SECTOR_HEADER + SECTOR_SUBMODE_AT };
enum { END_BITS = SUBMODE_END_OF_RECORD | SUBMODE_END_OF_FILE };

struct file {
    struct disc_editing *editing;
    const struct replacement *replacement;
    const struct disc_record *first, *last;
    const struct source *bytes;
    uint32_t served_sector_size; /* if the old file was served as whole sectors, else 0 */
    uint32_t unit;               /* how many of `bytes` go into a sector */
    uint64_t room;               /* for `bytes` */
};

static uint64_t sectors_for(uint64_t size)
{
    return align_up(size, SECTOR_DATA) / SECTOR_DATA;
}

static struct new_track *track_at(const struct disc_editing *editing, uint64_t address)
{
    return &editing->tracks[surface_track_at(editing->surface, address) - editing->surface->items];
}

static bool refuse(const struct file *file, const char *reason, struct error *error)
{
    return fail(error, CAUSE_EDIT, "%s cannot be put back: %s", file->replacement->name, reason);
}

static bool find_records(struct file *file, struct error *error)
{
    const struct disc_records *records = &file->editing->records;
    for (size_t i = 0; i < records->count; i++) {
        if (records->items[i].place != file->replacement->place)
            continue;
        file->first = file->last = &records->items[i];
        while (file->last->is_continued)
            file->last++;
        return true;
    }
    refuse(file, "no directory of the disc lists it", error);
    return false;
}

/* An extent holds as many of the new bytes as this. Only the last may end within a sector. */
static uint64_t room_of(const struct file *file, const struct disc_record *record)
{
    const struct extent extent = record->extent;
    if (file->served_sector_size || !extent.size)
        return sectors_for(extent.size) * file->unit;
    const struct laid_track *laid = surface_track_at(file->editing->surface, extent.sector);
    const uint64_t present = laid->data->size - (extent.sector - laid->track.address) * SECTOR_DATA;
    return record == file->last ? min_size(align_up(extent.size, SECTOR_DATA), present)
                                : extent.size;
}

static bool check_extents(struct file *file, struct error *error)
{
    for (const struct disc_record *record = file->first; record <= file->last; record++) {
        struct member member = {0};
        struct error cause;
        if (!record->extent.size)
            continue;
        if (!volume_file(file->editing->arena, record->volume, record->bytes, &member, &cause))
            return error_is_transient(&cause) ? fail(error, cause.cause, "%s", cause.text)
                                              : refuse(file, cause.text, error);
        const struct laid_track *laid =
            surface_track_at(file->editing->surface, record->extent.sector);
        if (laid->track.is_audio)
            return refuse(file, "it is a music track", error);
        if (span_u8(record->bytes, RECORD_UNIT_SECTORS))
            return refuse(file, "its directory record interleaves it with other files", error);
        const uint32_t size = member.file->size != record->extent.size ? laid->form.size : 0;
        if (record > file->first && !size != !file->served_sector_size)
            return refuse(file, "only some of its extents are Form 2", error);
        file->served_sector_size = size;
    }
    return true;
}

/* Tools save such files as raw sectors, with or without a RIFF header, or from the subheader on. */
static bool find_unit(struct file *file, struct error *error)
{
    uint8_t bytes[SECTOR_HEADER];
    struct span head;
    if (!source_peek(file->bytes, 0, bytes, sizeof bytes, &head, error))
        return false;
    const bool is_riff = has_cdxa_header(head) && file->bytes->size >= CDXA_HEADER;
    if (is_riff)
        file->bytes = source_slice(file->editing->arena, file->bytes, CDXA_HEADER,
                                   file->bytes->size - CDXA_HEADER);
    const uint64_t size = file->bytes->size;
    file->unit = is_riff || sector_has_sync(head) || size % SECTOR_MODE2 ? SECTOR_RAW
                 : size % SECTOR_RAW                                     ? SECTOR_MODE2
                                                                         : file->served_sector_size;
    return size % file->unit == 0 || fail(error, CAUSE_EDIT,
                                          "%s replaces a Form 2 file, but its %" PRIu64
                                          " bytes are not whole sectors of 2352 or 2336",
                                          file->replacement->name, size);
}

static bool check_room(struct file *file, struct error *error)
{
    for (const struct disc_record *record = file->first; record <= file->last; record++)
        file->room += room_of(file, record);
    return file->bytes->size <= file->room ||
           fail(error, CAUSE_EDIT,
                "%s has outgrown its sectors on the disc: it has %" PRIu64
                " bytes, and they hold %" PRIu64,
                file->replacement->name, file->bytes->size, file->room);
}

static bool check_alike(const struct file *file, const struct replacement *other,
                        struct error *error)
{
    const struct source *own = file->replacement->bytes;
    bool is_alike = own->size == other->bytes->size;
    for (uint64_t at = 0; is_alike && at < own->size; at += SECTOR_DATA) {
        uint8_t first[SECTOR_DATA], second[SECTOR_DATA];
        const size_t length = min_size(own->size - at, SECTOR_DATA);
        if (!source_read(own, at, first, length, error) ||
            !source_read(other->bytes, at, second, length, error))
            return false;
        is_alike = memcmp(first, second, length) == 0;
    }
    return is_alike ||
           fail(error, CAUSE_EDIT, "%s and %s are one file on the disc, but their edits differ",
                other->name, file->replacement->name);
}

static bool set_size(struct disc_editing *editing, const struct disc_record *record, uint32_t size,
                     struct error *error)
{
    uint8_t field[8], sector[SECTOR_RAW];
    store_u32(field, size);
    store_u32_big(field + 4, size);
    struct new_track *track = track_at(editing, record->place / SECTOR_DATA);
    /* Byte by byte, since a faulty directory may have a record that crosses sectors. */
    for (size_t i = 0; i < sizeof field; i++) {
        const uint64_t at = record->place + RECORD_SIZE + i;
        const uint64_t index = at / SECTOR_DATA - track->address;
        if (!new_track_get(track, index, sector, error))
            return false;
        sector[track->form.data_at + at % SECTOR_DATA] = field[i];
        if (!new_track_put(editing->arena, track, index, sector, error))
            return false;
    }
    return true;
}

static bool overlap(struct extent a, struct extent b)
{
    return a.size && b.size && a.sector < b.sector + sectors_for(b.size) &&
           b.sector < a.sector + sectors_for(a.size);
}

/* Of this extent in every tree, and under any other name. */
static bool update_records(const struct file *file, const struct disc_record *own, uint32_t size,
                           struct error *error)
{
    struct disc_editing *editing = file->editing;
    const char *name = file->replacement->name;
    uint32_t updated = 0;
    for (size_t i = 0; i < editing->records.count; i++) {
        const struct disc_record *other = &editing->records.items[i];
        if (!overlap(own->extent, other->extent))
            continue;
        const bool is_other_name = other != own && other->is_shown;
        if (other->is_folder || other->extent.sector != own->extent.sector ||
            other->extent.size != own->extent.size || editing->placed[i] == file->replacement ||
            (is_other_name && file->first != file->last))
            return fail(error, CAUSE_EDIT,
                        "%s shares sectors of the disc with %s, which the edit would spoil", name,
                        other->path);
        if (editing->placed[i] && !check_alike(file, editing->placed[i], error))
            return false;
        if (is_other_name && !editing->placed[i])
            report_note(editing->report, "%s: %s has the same sectors, and so changes too", name,
                        other->path);
        editing->placed[i] = file->replacement;
        updated++;
        if (size != own->extent.size && !set_size(editing, other, size, error))
            return false;
    }
    if (size != own->extent.size && updated < own->volume->tree_count)
        report_note(editing->report,
                    "%s: one of the disc's directory trees lacks it or is damaged, and so does not "
                    "have its new length",
                    name);
    return true;
}

/* `length` bytes from `at`. A last sector that keeps its bytes also keeps what follows them. */
static bool put_sector(const struct file *file, struct new_track *track, uint64_t index,
                       uint64_t at, size_t length, bool is_resized, struct error *error)
{
    uint8_t sector[SECTOR_RAW], old[SECTOR_RAW];
    const size_t start = file->served_sector_size ? SECTOR_RAW - file->unit : track->form.data_at;
    if (!new_track_get(track, index, old, error))
        return false;
    memcpy(sector, old, sizeof sector);
    memset(sector + start, 0, file->unit);
    if (!source_read(file->bytes, at, sector + start, length, error))
        return false;
    if (!is_resized && memcmp(sector + start, old + start, length) == 0)
        return true;
    if (memcmp(sector + SECTOR_HEADER, old + SECTOR_HEADER, SECTOR_SUBHEADER) != 0 &&
        file->served_sector_size)
        memcpy(sector + SECTOR_HEADER + SUBHEADER_COPY, sector + SECTOR_HEADER, SUBHEADER_COPY);
    return new_track_put(file->editing->arena, track, index, sector, error);
}

/* From the old last sector of a file that has shrunk to the new one, if it has any. */
static bool move_end_bits(struct arena *arena, struct new_track *track, uint64_t first,
                          uint64_t old_count, uint64_t count, struct error *error)
{
    uint8_t sector[SECTOR_RAW];
    if (!new_track_get(track, first + old_count - 1, sector, error))
        return false;
    const uint8_t bits = sector[SUBMODE_AT] & END_BITS;
    if (!bits)
        return true;
    sector[SUBMODE_AT + SUBHEADER_COPY] = sector[SUBMODE_AT] ^= bits;
    if (!new_track_put(arena, track, first + old_count - 1, sector, error))
        return false;
    if (!count)
        return true;
    if (!new_track_get(track, first + count - 1, sector, error))
        return false;
    sector[SUBMODE_AT + SUBHEADER_COPY] = sector[SUBMODE_AT] |= bits;
    return new_track_put(arena, track, first + count - 1, sector, error);
}

/* Adds the extent's new content to `served`. */
static bool put_extent(const struct file *file, const struct disc_record *record, uint64_t at,
                       uint64_t length, const struct source **served, struct error *error)
{
    struct arena *arena = file->editing->arena;
    struct new_track *track = track_at(file->editing, record->extent.sector);
    const uint64_t first = record->extent.sector - track->address;
    const uint64_t old_count = sectors_for(record->extent.size);
    const uint64_t count = align_up(length, file->unit) / file->unit;
    /* A directory counts 2048 bytes for a whole sector. */
    const uint64_t size = !file->served_sector_size ? length
                          : count == old_count      ? record->extent.size
                                                    : count * SECTOR_DATA;
    if (!update_records(file, record, (uint32_t)size, error))
        return false;
    for (uint64_t i = 0; i < count; i++)
        if (!put_sector(file, track, first + i, at + i * file->unit,
                        min_size(length - i * file->unit, file->unit), size != record->extent.size,
                        error))
            return false;
    if (file->served_sector_size)
        *served = source_join(
            arena, *served,
            source_slice(arena, &track->source, first * SECTOR_RAW, count * SECTOR_RAW));
    return count == old_count || !sector_form_is_mode2(track->form) ||
           move_end_bits(arena, track, first, old_count, count, error);
}

bool disc_file_replace(struct disc_editing *editing, const struct replacement *replacement,
                       const struct source **served, struct error *error)
{
    struct file file = {editing, replacement, .bytes = replacement->bytes, .unit = SECTOR_DATA};
    if (!find_records(&file, error) || !check_extents(&file, error) ||
        (file.served_sector_size && !find_unit(&file, error)) || !check_room(&file, error))
        return false;
    *served = file.served_sector_size ? source_of_span(editing->arena, (struct span){0})
                                      : replacement->bytes;
    uint64_t at = 0;
    for (const struct disc_record *record = file.first; record <= file.last; record++) {
        const uint64_t length = min_size(room_of(&file, record), file.bytes->size - at);
        if (record->extent.size && !put_extent(&file, record, at, length, served, error))
            return false;
        at += length;
    }
    return true;
}
