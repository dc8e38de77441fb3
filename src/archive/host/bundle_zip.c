/*
 * The central directory is read here, by PKWARE's APPNOTE. libarchive reaches a member only by
 * passing all those before it, and gives neither its place nor its name as stored.
 */
#include "archive/host/bundle_zip.h"

#include "base/text.h"

#include <libdeflate.h>
#include <sys/stat.h>

enum { END_DISK = 4, END_SIZE = 12, END_START = 16, END_COMMENT = 20, END_BYTES = 22 };
enum { LOCATOR_END = 8, LOCATOR_DISKS = 16, LOCATOR_BYTES = 20 };
enum { END64_SIZE = 40, END64_START = 48, END64_BYTES = 56 };
enum { LOCAL_FLAGS = 6, LOCAL_PACKED_SIZE = 18, LOCAL_SIZE = 22 };
enum { LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28, LOCAL_BYTES = 30 };
enum {
    RECORD_SYSTEM = 5,
    RECORD_FLAGS = 8,
    RECORD_METHOD = 10,
    RECORD_CRC = 16,
    RECORD_PACKED_SIZE = 20,
    RECORD_SIZE = 24,
    RECORD_NAME_LENGTH = 28,
    RECORD_EXTRA_LENGTH = 30,
    RECORD_COMMENT_LENGTH = 32,
    RECORD_DOS_MODE = 38,
    RECORD_UNIX_MODE = 40,
    RECORD_HEADER = 42,
    RECORD_BYTES = 46,
};
enum {
    FLAG_ENCRYPTED = 1,
    FLAG_SIZES_LATER = 8,
    FLAG_UTF8 = 0x800,
    SYSTEM_UNIX = 3,
    DOS_FOLDER = 0x10
};
enum { METHOD_PLAIN = 0, METHOD_DEFLATE = 8, EXTRA_ZIP64 = 1, EXTRA_UNICODE_PATH = 0x7075 };

static bool starts_split(struct span head)
{
    return span_matches(head, 0, "PK\7\10PK\3\4", 8);
}

bool zip_has_magic(struct span head)
{
    return span_matches(head, 0, "PK\3\4", 4) || span_matches(head, 0, "PK\5\6", 4) ||
           span_matches(head, 0, "PK00PK\3\4", 8) || starts_split(head);
}

bool zip_ends_split(struct span tail)
{
    const struct span end = span_from(tail, tail.size - END_BYTES);
    return span_matches(end, 0, "PK\5\6", 4) && span_u16(end, END_DISK) > 0;
}

static bool fail_split(struct error *error)
{
    return fail(error, CAUSE_VERSION,
                "it is one part of a split ZIP; join the parts with: zip -s 0 NAME.zip --out "
                "whole.zip");
}

static bool fail_directory(struct error *error)
{
    return fail(error, CAUSE_MALFORMED, "the archive is damaged: its directory cannot be read");
}

static bool fail_endless(struct arena *arena, const struct source *file, struct error *error)
{
    struct span head;
    if (!source_load(arena, file, 0, file->size < 8 ? 0 : 8, &head, error))
        return false;
    return starts_split(head) ? fail_split(error)
                              : fail(error, CAUSE_TRUNCATED,
                                     "the ZIP is cut short, or is the first of several parts: it "
                                     "lacks the directory at its end");
}

static bool load_directory(struct arena *arena, const struct source *file, struct span *directory,
                           struct error *error)
{
    enum { LONGEST_TAIL = LOCATOR_BYTES + END_BYTES + UINT16_MAX };
    const size_t length = file->size < LONGEST_TAIL ? (size_t)file->size : LONGEST_TAIL;
    struct span tail;
    if (!source_load(arena, file, file->size - length, length, &tail, error))
        return false;
    size_t at = length - END_BYTES;
    while (at < length && !(span_matches(tail, at, "PK\5\6", 4) &&
                            span_has(tail, at + END_BYTES, span_u16(tail, at + END_COMMENT))))
        at--;
    if (at >= length)
        return fail_endless(arena, file, error);
    uint64_t size = span_u32(tail, at + END_SIZE);
    uint64_t start = span_u32(tail, at + END_START);
    const struct span locator = span_from(tail, at - LOCATOR_BYTES);
    const bool is_zip64 = span_matches(locator, 0, "PK\6\7", 4);
    if (is_zip64 ? span_u32(locator, LOCATOR_DISKS) > 1 : span_u16(tail, at + END_DISK) > 0)
        return fail_split(error);
    if (is_zip64) {
        struct span end;
        if (!source_load(arena, file, span_u64(locator, LOCATOR_END), END64_BYTES, &end, error))
            return false;
        if (!span_matches(end, 0, "PK\6\6", 4))
            return fail_directory(error);
        size = span_u64(end, END64_SIZE);
        start = span_u64(end, END64_START);
    }
    /* With no entries, this is the end of some other ZIP that a cut one holds. */
    if (!size && file->size - length + at > END64_BYTES + LOCATOR_BYTES)
        return fail_endless(arena, file, error);
    if (size > LIMIT_DIRECTORY_BYTES)
        arena_over_limit(arena, "bytes in the directory of a ZIP", LIMIT_DIRECTORY_BYTES);
    return source_load(arena, file, start, (size_t)size, directory, error);
}

static struct span find_extra(struct span extras, uint16_t id)
{
    for (size_t at = 0; span_has(extras, at, 4); at += 4 + (size_t)span_u16(extras, at + 2))
        if (span_u16(extras, at) == id)
            return span_slice(extras, at + 4, span_u16(extras, at + 2));
    return (struct span){0};
}

/* Unix and macOS write UTF-8 without the flag, and CP437 text is hardly ever valid UTF-8. */
static char *decode_name(struct arena *arena, struct span name, struct span extras, bool is_utf8)
{
    const struct span unicode = find_extra(extras, EXTRA_UNICODE_PATH);
    if (unicode.size > 5 && span_u32(unicode, 1) == libdeflate_crc32(0, name.data, name.size))
        return text_decode(arena, span_from(unicode, 5), "UTF-8", '_');
    char *text = text_decode(arena, name, "UTF-8", '_');
    return is_utf8 || span_matches(name, 0, text, strlen(text))
               ? text
               : text_decode(arena, name, "CP437", '_');
}

/* A field that is all ones has its value next in the ZIP64 extra. */
static uint64_t widen(uint32_t value, struct span *wide)
{
    if (value != UINT32_MAX || wide->size < 8)
        return value;
    const uint64_t widened = span_u64(*wide, 0);
    *wide = span_from(*wide, 8);
    return widened;
}

static enum entry_type type_of(struct span record, uint64_t size)
{
    const bool is_unix = span_u8(record, RECORD_SYSTEM) == SYSTEM_UNIX;
    const mode_t mode = is_unix ? span_u16(record, RECORD_UNIX_MODE) : 0;
    if (!size && (S_ISDIR(mode) || span_u8(record, RECORD_DOS_MODE) & DOS_FOLDER))
        return ENTRY_FOLDER;
    return S_ISLNK(mode) ? ENTRY_SPECIAL : ENTRY_FILE;
}

bool zip_read_index(struct arena *arena, const struct source *file, struct bundle_index *index,
                    struct error *error)
{
    struct span rest = {0};
    if (!load_directory(arena, file, &rest, error))
        return false;
    while (rest.size) {
        const struct span name = span_slice(rest, RECORD_BYTES, span_u16(rest, RECORD_NAME_LENGTH));
        const struct span extras =
            span_slice(rest, RECORD_BYTES + name.size, span_u16(rest, RECORD_EXTRA_LENGTH));
        const size_t length = (size_t)RECORD_BYTES + span_u16(rest, RECORD_NAME_LENGTH) +
                              span_u16(rest, RECORD_EXTRA_LENGTH) +
                              span_u16(rest, RECORD_COMMENT_LENGTH);
        if (!span_matches(rest, 0, "PK\1\2", 4) || length > rest.size)
            return fail_directory(error);
        const uint16_t flags = span_u16(rest, RECORD_FLAGS);
        const uint16_t method = span_u16(rest, RECORD_METHOD);
        struct span wide = find_extra(extras, EXTRA_ZIP64);
        struct bundle_entry *entry = bundle_index_add(arena, index);
        entry->path = decode_name(arena, name, extras, flags & FLAG_UTF8);
        entry->size = widen(span_u32(rest, RECORD_SIZE), &wide);
        entry->packed_size = widen(span_u32(rest, RECORD_PACKED_SIZE), &wide);
        entry->header_at = widen(span_u32(rest, RECORD_HEADER), &wide);
        entry->type = type_of(rest, entry->size);
        entry->is_encrypted = flags & FLAG_ENCRYPTED;
        entry->is_plain = method == METHOD_PLAIN && entry->packed_size == entry->size;
        entry->kind = method == METHOD_DEFLATE ? DECODER_ZIP_DEFLATE : DECODER_ZIP_OTHER;
        entry->crc = span_u32(rest, RECORD_CRC);
        if (!entry->size && entry->crc && !entry->is_encrypted)
            return fail_directory(error);
        rest = span_from(rest, length);
    }
    return true;
}

bool zip_find_data(const struct source *file, const struct bundle_entry *entry, uint64_t *at,
                   struct error *error)
{
    uint8_t header[LOCAL_BYTES];
    if (!source_read(file, entry->header_at, header, sizeof header, error))
        return false;
    *at = entry->header_at + LOCAL_BYTES + load_u16(header + LOCAL_NAME_LENGTH) +
          load_u16(header + LOCAL_EXTRA_LENGTH);
    return memcmp(header, "PK\3\4", 4) == 0 ||
           fail(error, CAUSE_MALFORMED, "the archive is damaged: a file in it has no header");
}

void zip_complete_header(const struct bundle_entry *entry, uint8_t *header, size_t length)
{
    if (length < LOCAL_BYTES || entry->size >= UINT32_MAX || entry->packed_size >= UINT32_MAX)
        return;
    header[LOCAL_FLAGS] &= (uint8_t)~FLAG_SIZES_LATER;
    store_u32(header + LOCAL_PACKED_SIZE, (uint32_t)entry->packed_size);
    store_u32(header + LOCAL_SIZE, (uint32_t)entry->size);
}
