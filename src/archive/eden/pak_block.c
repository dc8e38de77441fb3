/* One block of a PAK: its record table, and its sub-blocks as sources. */
#include "archive/eden/pak.h"

#include "archive/eden/lz77.h"
#include "base/heap.h"
#include "base/limits.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>

enum {
    KNOWN_FLAGS = PAK_PACKED | PAK_RESIDENT | PAK_MULTIPLE,
    /* No token that starts this far into the output can reach before its start. */
    EARLY_OUTPUT = 4096,
};

static uint32_t eden_crc(struct span bytes)
{
    return ~libdeflate_crc32(0, bytes.data, bytes.size);
}

static bool read_checked(const struct pak_record *record, uint8_t *out, struct error *error)
{
    if (!source_read(record->stored, 0, out, record->stored_size, error))
        return false;
    if (record->ignore_crc)
        return true;
    const uint32_t crc = eden_crc((struct span){out, record->stored_size});
    return crc == record->crc ||
           fail(error, CAUSE_CRC, "CRC mismatch: the record says %08X, the stored bytes give %08X",
                record->crc, crc);
}

static bool unpack_record(const struct source *source, uint8_t *out, struct error *error)
{
    const struct pak_record *record = (const struct pak_record *)source;
    const size_t size = (size_t)source->size;
    if (record->problem) {
        *error = *record->problem;
        return false;
    }
    if (!(record->flags & PAK_PACKED))
        return read_checked(record, out, error);
    uint8_t *stored = malloc((size_t)record->stored_size + 1);
    if (!stored)
        return fail_memory(error);
    heap_note_allocated(stored, record->stored_size);
    const struct span stream = {stored, record->stored_size};
    const bool done = read_checked(record, stored, error) &&
                      lz77_check_length(lz77_unpack(stream, out, size), size, error);
    free(stored);
    return done;
}

static bool read_record_start(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                              struct error *error)
{
    const struct pak_record *record = (const struct pak_record *)source;
    if (record->flags & PAK_PACKED)
        return lz77_read_start(record->stored, at, out, length, error);
    return source_read(record->stored, at, out, length, error);
}

bool pak_crc(const struct source *stored, uint32_t *crc, struct error *error)
{
    uint8_t piece[16 << 10];
    uint32_t plain = 0;
    for (uint64_t at = 0; at < stored->size; at += sizeof piece) {
        struct span got;
        if (!source_peek(stored, at, piece, sizeof piece, &got, error))
            return false;
        plain = libdeflate_crc32(plain, got.data, got.size);
    }
    *crc = ~plain;
    return true;
}

bool pak_check_crc(const struct pak_record *record, bool *matches, struct error *error)
{
    uint32_t crc = 0;
    if (!pak_crc(record->stored, &crc, error))
        return false;
    *matches = crc == record->crc;
    return true;
}

bool pak_count_early_matches(const struct pak_record *record, size_t *count, struct error *error)
{
    uint8_t start[2 * EARLY_OUTPUT];
    struct span got = {0};
    if (record->flags & PAK_PACKED &&
        !source_peek(record->stored, 0, start, sizeof start, &got, error))
        return false;
    *count = lz77_survey(got, min_size(EARLY_OUTPUT, (size_t)record->unpacked.size)).early_matches;
    return true;
}

static void parse_record(struct span bytes, struct pak_record *record)
{
    const bool is_long = bytes.size == PAK_LONG_RECORD;
    record->flags = span_u32(bytes, is_long ? 0 : 4);
    record->stored_size = span_u32(bytes, is_long ? 4 : 0);
    record->unpacked = (struct source){span_u32(bytes, 8), read_record_start, unpack_record};
    record->overlap = is_long ? span_u32(bytes, 12) : 0;
    record->crc = span_u32(bytes, is_long ? 16 : 12);
}

void pak_store_record(const struct pak_record *record, uint32_t record_size, uint8_t *out)
{
    const bool is_long = record_size == PAK_LONG_RECORD;
    store_u32(out + (is_long ? 0 : 4), record->flags);
    store_u32(out + (is_long ? 4 : 0), record->stored_size);
    store_u32(out + 8, (uint32_t)record->unpacked.size);
    if (is_long)
        store_u32(out + 12, record->overlap);
    store_u32(out + (is_long ? 16 : 12), record->crc);
}

static bool check_fields(const struct pak_record *record, uint64_t end, uint64_t file_size,
                         struct error *error)
{
    const uint64_t payload_end = record->offset + record->stored_size;
    if (record->flags & ~(uint32_t)KNOWN_FLAGS)
        return fail(error, CAUSE_MALFORMED, "its record has unknown flags 0x%X", record->flags);
    if (!(record->flags & PAK_PACKED) && record->stored_size != record->unpacked.size)
        return fail(error, CAUSE_MALFORMED,
                    "it is not packed, yet its record gives two sizes, %u and %" PRIu64,
                    record->stored_size, record->unpacked.size);
    if (record->flags & PAK_PACKED &&
        !lz77_check_ratio(record->stored_size, record->unpacked.size, error))
        return false;
    if (payload_end > end && end != file_size)
        return fail(error, CAUSE_MALFORMED, "its %u stored bytes run past the end of the block",
                    record->stored_size);
    if (payload_end > file_size)
        return fail(error, CAUSE_TRUNCATED,
                    "the archive is cut short: it ends at byte %" PRIu64
                    ", this sub-block at %" PRIu64,
                    file_size, payload_end);
    return source_check_size(record->stored, error) && source_check_size(&record->unpacked, error);
}

static void place_record(struct arena *arena, const struct pak *pak, struct pak_record *record,
                         uint64_t offset, uint64_t end)
{
    const uint64_t stop = end < pak->file->size ? end : pak->file->size;
    const uint64_t room = offset < stop ? stop - offset : 0;
    record->offset = offset;
    record->ignore_crc = pak->ignore_crc;
    record->stored = source_slice(arena, pak->file, offset,
                                  room < record->stored_size ? room : record->stored_size);
    struct error problem;
    if (!check_fields(record, end, pak->file->size, &problem))
        record->problem = arena_copy_error(arena, &problem);
}

bool pak_read_table(struct arena *arena, const struct pak *pak, uint32_t block,
                    struct pak_table *table, struct error *error)
{
    const struct pak_block *place = &pak->blocks[block];
    const uint64_t room = pak->leaders_apart ? place->leader_size : place->size;
    *table = (struct pak_table){0};
    /* A block with no sectors shares its address with the next, so nothing is read there. */
    if (room == 0)
        return true;
    uint8_t head[PAK_COUNT_SIZE];
    if (!source_read(pak->file, place->leader_offset, head, sizeof head, error))
        return false;
    const uint32_t count = load_u32(head);
    const uint64_t table_size = sizeof head + (uint64_t)count * pak->record_size;
    if (table_size > room)
        return fail(error, CAUSE_MALFORMED, "a table of %u records does not fit the block", count);
    if (count > LIMIT_SUB_BLOCKS)
        return fail(error, CAUSE_LIMIT, "%u sub-blocks are past the limit of %d", count,
                    LIMIT_SUB_BLOCKS);
    struct span bytes;
    if (!source_load(arena, pak->file, place->leader_offset, (size_t)table_size, &bytes, error))
        return false;

    *table = (struct pak_table){ARENA_NEW(arena, struct pak_record, count), count};
    uint64_t cursor = pak->leaders_apart ? place->offset : place->offset + table_size;
    for (uint32_t i = 0; i < count; i++) {
        struct pak_record *record = &table->records[i];
        parse_record(
            span_slice(bytes, sizeof head + (size_t)i * pak->record_size, pak->record_size),
            record);
        if (i == 0 && pak->leaders_apart && room > table_size) {
            place_record(arena, pak, record, place->leader_offset + table_size,
                         place->leader_offset + room);
            continue;
        }
        place_record(arena, pak, record, cursor, place->offset + place->size);
        cursor = align_up(cursor + record->stored_size, PAK_SECTOR);
    }
    return true;
}
