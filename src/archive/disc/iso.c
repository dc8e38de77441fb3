/* libcdio opens images only by path; these are read through descriptors, or inside archives. */
#include "archive/disc/iso.h"

#include "archive/disc/sector.h"
#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>

enum { FIRST_DESCRIPTOR = 16, MOST_DESCRIPTORS = 32, BATCH_SECTORS = 16 };
enum { VOLUME_TYPE = 0, VOLUME_MAGIC = 1, VOLUME_ESCAPES = 88, VOLUME_ROOT = 156 };
enum { TYPE_PRIMARY = 1, TYPE_SUPPLEMENTARY = 2, TYPE_LAST = 255 };
enum {
    RECORD_ATTRIBUTE_SECTORS = 1,
    RECORD_SECTOR = 2,
    RECORD_SIZE = 10,
    RECORD_FLAGS = 25,
    RECORD_NAME_LENGTH = 32,
    RECORD_NAME = 33
};
enum { FLAG_FOLDER = 2, FLAG_CONTINUED = 0x80 };
/* In the high byte of the attributes in a record's CD-XA extension. */
enum {
    XA_ATTRIBUTES = 4,
    XA_MAGIC = 6,
    XA_FORM2 = 0x10,
    XA_INTERLEAVED = 0x20,
    XA_CD_AUDIO = 0x40
};

struct volume {
    const struct source *track;
    const char *image_name;
    uint32_t sector_size, data_at;
    bool joliet;
    bool skips_form2; /* so that a survey of the directories reads no file */
};

struct iso_file {
    struct source source;
    const struct volume *volume;
    uint64_t first_sector;
};

struct iso_folder {
    struct catalog catalog;
    struct iso_file records;
    const struct iso_folder *parent;
};

static bool is_mode2(const struct volume *volume)
{
    return volume->data_at == SECTOR_SUBHEADER ||
           volume->data_at == SECTOR_HEADER + SECTOR_SUBHEADER;
}

static bool read_user_data(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                           struct error *error)
{
    const struct iso_file *file = (const struct iso_file *)source;
    const struct volume *volume = file->volume;
    if (volume->sector_size == SECTOR_DATA)
        return source_read(volume->track, file->first_sector * SECTOR_DATA + at, out, length,
                           error);
    uint8_t batch[BATCH_SECTORS * SECTOR_RAW];
    while (length) {
        size_t skipped = (size_t)(at % SECTOR_DATA);
        const size_t sectors = min_size((skipped + length - 1) / SECTOR_DATA + 1, BATCH_SECTORS);
        const uint64_t start = (file->first_sector + at / SECTOR_DATA) * volume->sector_size;
        if (!source_read(volume->track, start, batch, sectors * volume->sector_size, error))
            return false;
        for (size_t i = 0; i < sectors; i++, skipped = 0) {
            const size_t part = min_size(SECTOR_DATA - skipped, length);
            memcpy(out, batch + i * volume->sector_size + volume->data_at + skipped, part);
            out += part;
            at += part;
            length -= part;
        }
    }
    return true;
}

static struct iso_file file_of_record(const struct volume *volume, struct span record)
{
    return (struct iso_file){
        {.size = span_u32(record, RECORD_SIZE), .read = read_user_data},
        volume,
        (uint64_t)span_u32(record, RECORD_SECTOR) + span_u8(record, RECORD_ATTRIBUTE_SECTORS),
    };
}

static bool check_present(const struct iso_file *file, struct error *error)
{
    const struct volume *volume = file->volume;
    const uint64_t sectors = align_up(file->source.size, SECTOR_DATA) / SECTOR_DATA;
    const uint64_t end = volume->sector_size == SECTOR_DATA
                             ? file->first_sector * SECTOR_DATA + file->source.size
                             : (file->first_sector + sectors) * volume->sector_size;
    return !sectors || end <= volume->track->size ||
           fail(error, CAUSE_TRUNCATED,
                "the image %s is cut short: its data ends at byte %" PRIu64
                ", and this needs %" PRIu64,
                volume->image_name, volume->track->size, end);
}

static uint8_t xa_attributes(struct span record)
{
    const uint64_t at = align_up(RECORD_NAME + (uint64_t)span_u8(record, RECORD_NAME_LENGTH), 2);
    return span_matches(record, at + XA_MAGIC, "XA", 2) ? span_u8(record, at + XA_ATTRIBUTES) : 0;
}

/* Some mastering tools set no attribute, so the first sector's own submode counts too. */
static bool find_form2(const struct iso_file *file, uint8_t attributes, bool *is_form2,
                       struct error *error)
{
    const struct volume *volume = file->volume;
    uint8_t submode = 0;
    *is_form2 = false;
    if (!is_mode2(volume) || volume->skips_form2 || !file->source.size)
        return true;
    const uint64_t subheader =
        file->first_sector * volume->sector_size + volume->data_at - SECTOR_SUBHEADER;
    if (!source_read(volume->track, subheader + 2, &submode, 1, error))
        return false;
    *is_form2 =
        attributes & (XA_FORM2 | XA_INTERLEAVED) || submode & (SUBMODE_FORM2 | SUBMODE_REAL_TIME);
    return true;
}

static bool describe_file(struct arena *arena, const struct volume *volume, struct span record,
                          struct member *member, struct error *error)
{
    struct iso_file *file = ARENA_NEW(arena, struct iso_file, 1);
    *file = file_of_record(volume, record);
    member->file = &file->source;
    if (span_u8(record, RECORD_FLAGS) & FLAG_CONTINUED)
        return fail(error, CAUSE_VERSION, "it is stored in several extents, which no CD needs");
    bool is_form2 = false;
    if (!check_present(file, error) || !find_form2(file, xa_attributes(record), &is_form2, error))
        return false;
    /* The directory counts 2048 bytes a sector, which would cut Form 2 audio. */
    if (is_form2)
        member->file = source_slice(arena, volume->track, file->first_sector * volume->sector_size,
                                    align_up(file->source.size, SECTOR_DATA) / SECTOR_DATA *
                                        volume->sector_size);
    return true;
}

static bool describe_folder(struct arena *arena, const struct iso_folder *parent,
                            struct span record, struct member *member, struct error *error)
{
    struct iso_folder *folder = ARENA_NEW(arena, struct iso_folder, 1);
    *folder = (struct iso_folder){parent->catalog, file_of_record(parent->records.volume, record),
                                  parent};
    if (folder->records.source.size > LIMIT_DIRECTORY_BYTES)
        return fail(error, CAUSE_MALFORMED,
                    "this folder of the disc claims a directory of %" PRIu64 " bytes",
                    folder->records.source.size);
    for (const struct iso_folder *outer = parent; outer; outer = outer->parent)
        if (outer->records.first_sector == folder->records.first_sector)
            return fail(error, CAUSE_MALFORMED, "this folder of the disc contains itself");
    member->folder = &folder->catalog;
    return true;
}

static const char *read_name(struct arena *arena, const struct volume *volume, struct span bytes)
{
    char *name = text_decode(arena, bytes, volume->joliet ? "UTF-16BE" : "CP1252", '_');
    char *version = strrchr(name, ';');
    if (version && version[1 + strspn(version + 1, "0123456789")] == '\0')
        *version = '\0';
    const size_t length = strlen(name);
    if (length > 1 && name[length - 1] == '.')
        name[length - 1] = '\0';
    return name;
}

/* Every directory opens with a record of itself, and only its last sectors may be unused. */
static bool has_blank_sector(struct span directory)
{
    for (size_t at = SECTOR_DATA; at < directory.size; at += SECTOR_DATA)
        if (directory.data[at] && !directory.data[at - SECTOR_DATA])
            return true;
    return !span_u8(directory, 0);
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct iso_folder *folder = (const struct iso_folder *)catalog;
    const struct volume *volume = folder->records.volume;
    const struct source *records = &folder->records.source;
    struct span bytes;
    if (!check_present(&folder->records, error) ||
        !source_load(arena, records, 0, (size_t)records->size, &bytes, error))
        return false;
    bool is_damaged = has_blank_sector(bytes);
    for (size_t at = 0; at < bytes.size;) {
        const struct span record = span_slice(bytes, at, bytes.data[at]);
        /* No record crosses a sector: a zero length means that the rest of this one is unused. */
        at = record.size ? at + record.size : (size_t)align_up(at + 1, SECTOR_DATA);
        if (!record.size)
            continue;
        const struct span name =
            span_slice(record, RECORD_NAME, span_u8(record, RECORD_NAME_LENGTH));
        if (!name.size || name.size != span_u8(record, RECORD_NAME_LENGTH)) {
            is_damaged = true;
            at = (size_t)align_up(at, SECTOR_DATA);
            continue;
        }
        const bool is_dot_or_dot_dot = name.size == 1 && name.data[0] <= 1;
        if (is_dot_or_dot_dot)
            continue;
        struct member *member = members_add(arena, out, read_name(arena, volume, name));
        if (xa_attributes(record) & XA_CD_AUDIO) {
            /* It only points at an audio track, which cd_audio/ shows. */
            member->file = source_of_span(arena, (struct span){0});
        } else if (!(span_u8(record, RECORD_FLAGS) & FLAG_FOLDER
                         ? describe_folder(arena, folder, record, member, error)
                         : describe_file(arena, volume, record, member, error))) {
            member_set_problem(arena, member, error);
        }
    }
    if (is_damaged) {
        fail(error, CAUSE_MALFORMED, "a directory of %s is damaged, so files may be missing here",
             volume->image_name);
        member_set_problem(arena, members_add(arena, out, "directory"), error);
    }
    return true;
}

/* Records may share sectors, so that a small image can claim any number of folders and bytes. */
struct claims {
    const struct iso_folder *root;
    uint64_t directory_bytes, all_bytes;
};

static bool add_claims(struct arena *scratch, const struct iso_folder *folder, unsigned depth,
                       struct claims *claims, struct error *error)
{
    const struct volume *volume = folder->records.volume;
    struct members members = {0};
    if (depth > LIMIT_FOLDER_DEPTH || !check_present(&folder->records, error))
        return true;
    claims->directory_bytes += folder->records.source.size;
    claims->all_bytes += folder->records.source.size;
    if (claims->directory_bytes > LIMIT_DIRECTORY_BYTES)
        return fail(error, CAUSE_LIMIT, "the directories of %s are past the limit of %d bytes",
                    volume->image_name, LIMIT_DIRECTORY_BYTES);
    if (!list_folder(&folder->catalog, scratch, &members, error))
        return !error_is_transient(error);
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        if (member->folder && !add_claims(scratch, (const struct iso_folder *)member->folder,
                                          depth + 1, claims, error))
            return false;
        claims->all_bytes += member->file && !member->problem ? member->file->size : 0;
    }
    return claims->all_bytes <= LIMIT_DISC_REUSE * volume->track->size ||
           fail(error, CAUSE_LIMIT, "the files of %s are past the limit of %d times its size",
                volume->image_name, LIMIT_DISC_REUSE);
}

static bool claims_job(struct arena *scratch, void *context, struct error *error)
{
    struct claims *claims = context;
    return add_claims(scratch, claims->root, 0, claims, error);
}

static bool check_claims(struct iso_folder root, struct error *error)
{
    struct volume volume = *root.records.volume;
    volume.skips_form2 = true;
    root.records.volume = &volume;
    struct arena scratch = {0};
    const bool done = arena_run(&scratch, claims_job, &(struct claims){.root = &root}, error);
    arena_free(&scratch);
    return done;
}

static bool read_descriptor(const struct volume *volume, uint32_t number,
                            uint8_t bytes[SECTOR_DATA], struct span *descriptor,
                            struct error *error)
{
    const uint64_t at =
        (uint64_t)(FIRST_DESCRIPTOR + number) * volume->sector_size + volume->data_at;
    if (!source_peek(volume->track, at, bytes, SECTOR_DATA, descriptor, error))
        return false;
    if (!span_matches(*descriptor, VOLUME_MAGIC, "CD001", 5) || descriptor->size < SECTOR_DATA)
        descriptor->size = 0;
    return true;
}

static bool is_joliet(struct span descriptor)
{
    const uint8_t level = span_u8(descriptor, VOLUME_ESCAPES + 2);
    return span_u8(descriptor, VOLUME_TYPE) == TYPE_SUPPLEMENTARY &&
           span_matches(descriptor, VOLUME_ESCAPES, "%/", 2) &&
           (level == '@' || level == 'C' || level == 'E');
}

static bool find_root(struct volume *volume, struct iso_folder *root, struct error *error)
{
    for (uint32_t i = 0; i < MOST_DESCRIPTORS && !volume->joliet; i++) {
        uint8_t bytes[SECTOR_DATA];
        struct span descriptor;
        if (!read_descriptor(volume, i, bytes, &descriptor, error))
            return false;
        if (!descriptor.size || bytes[VOLUME_TYPE] == TYPE_LAST)
            break;
        volume->joliet = is_joliet(descriptor);
        if (volume->joliet || bytes[VOLUME_TYPE] == TYPE_PRIMARY)
            *root = (struct iso_folder){
                {list_folder}, file_of_record(volume, span_from(descriptor, VOLUME_ROOT)), NULL};
    }
    return true;
}

bool iso_open(struct arena *arena, const struct source *track, const char *image_name,
              const struct catalog **root, struct error *error)
{
    static const uint32_t layouts[][2] = {
        {SECTOR_DATA, 0},
        {SECTOR_RAW, SECTOR_HEADER},
        {SECTOR_RAW, SECTOR_HEADER + SECTOR_SUBHEADER},
        {SECTOR_MODE2, SECTOR_SUBHEADER},
    };
    struct volume *volume = ARENA_NEW(arena, struct volume, 1);
    struct iso_folder *folder = ARENA_NEW(arena, struct iso_folder, 1);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *volume = (struct volume){track, image_name, layouts[i][0], layouts[i][1], false, false};
        if (!find_root(volume, folder, error))
            return false;
        if (folder->catalog.list) {
            *root = &folder->catalog;
            return check_present(&folder->records, error) && check_claims(*folder, error);
        }
    }
    return fail(error, CAUSE_FOREIGN, "%s holds no ISO 9660 volume; it may be cut short",
                image_name);
}
