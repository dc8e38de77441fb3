/* Opens a PAK: lays out its blocks, and chooses among the record layouts by evidence. */
#include "archive/eden/pak.h"

#include <stdlib.h>

enum {
    KNOWN_TYPES = PAK_MONOBLOC | PAK_OVERLAPPED | PAK_PRELOADED,
    /* Sampling stops at this many matching CRCs, or after this many occupied blocks. */
    ENOUGH_CRCS = 3,
    SAMPLED_BLOCKS = 48,
    /* Once one CRC has matched, only payloads this small are read for another. */
    CHEAP_PAYLOAD = 16 << 10,
    SAMPLED_BYTES = 32 << 20,
};

struct evidence {
    uint32_t matching_crcs;
    uint32_t filled_blocks; /* whose payloads end in their last sector */
};

static int compare_starts(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* A monobloc gives only starts: a block runs to the next greater one,
 * else to the end of the file. */
static void lay_out_monobloc(struct arena *arena, struct pak *pak, struct span descriptors)
{
    /* Sector in the high bits, block number in the low, so that equal starts keep their order. */
    uint64_t *starts = ARENA_NEW(arena, uint64_t, pak->block_count);
    for (uint32_t i = 0; i < pak->block_count; i++)
        starts[i] = (uint64_t)span_u32(descriptors, (size_t)i * PAK_DESCRIPTOR_SIZE) << 16 | i;
    qsort(starts, pak->block_count, sizeof *starts, compare_starts);
    for (uint32_t i = 0; i < pak->block_count; i++) {
        const uint64_t offset = (starts[i] >> 16) * PAK_SECTOR;
        uint64_t end =
            i + 1 < pak->block_count ? (starts[i + 1] >> 16) * PAK_SECTOR : pak->file->size;
        if (end < offset) /* The file is cut before this block; reading its table will say so. */
            end = offset + PAK_SECTOR;
        pak->blocks[starts[i] & 0xFFFF] =
            (struct pak_block){offset, offset ? end - offset : 0, offset, 0};
    }
}

static void lay_out_multibloc(struct pak *pak, struct span descriptors)
{
    const uint32_t leader_unit = pak->type & PAK_PRELOADED ? 1 : PAK_SECTOR;
    uint64_t header_end = PAK_HEADER_SIZE + descriptors.size;
    for (uint32_t i = 0; i < pak->block_count; i++) {
        struct pak_block *block = &pak->blocks[i];
        block->size = (uint64_t)span_u16(descriptors, (size_t)i * PAK_DESCRIPTOR_SIZE) * PAK_SECTOR;
        block->leader_size =
            span_u16(descriptors, (size_t)i * PAK_DESCRIPTOR_SIZE + 2) * leader_unit;
        block->leader_offset = header_end;
        header_end += pak->leaders_apart ? block->leader_size : 0;
    }
    uint64_t offset = align_up(header_end, PAK_SECTOR);
    for (uint32_t i = 0; i < pak->block_count; i++) {
        pak->blocks[i].offset = offset;
        if (!pak->leaders_apart)
            pak->blocks[i].leader_offset = offset;
        offset += pak->blocks[i].size;
    }
}

static bool fills_block(const struct pak_block *block, const struct pak_table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        const struct error *problem = table->records[i].problem;
        if ((problem && problem->cause != CAUSE_LIMIT) || table->records[i].stored_size == 0)
            return false;
    }
    const struct pak_record *last = &table->records[table->count - 1];
    return align_up(last->offset + last->stored_size, PAK_SECTOR) ==
           align_up(block->offset + block->size, PAK_SECTOR);
}

/* The smallest sound record that is larger than `above`. */
static const struct pak_record *next_smallest(const struct pak_table *table, uint32_t above)
{
    const struct pak_record *best = NULL;
    for (uint32_t i = 0; i < table->count; i++) {
        const struct pak_record *record = &table->records[i];
        if (!record->problem && record->stored_size > above &&
            (!best || record->stored_size < best->stored_size))
            best = record;
    }
    return best;
}

static bool sample_crcs(const struct pak_table *table, struct evidence *evidence,
                        uint64_t *bytes_read, struct error *error)
{
    for (const struct pak_record *record = next_smallest(table, 0); record;
         record = next_smallest(table, record->stored_size)) {
        if (*bytes_read > SAMPLED_BYTES ||
            (evidence->matching_crcs && record->stored_size > CHEAP_PAYLOAD))
            break;
        bool matches = false;
        if (!pak_check_crc(record, &matches, error))
            return false;
        *bytes_read += record->stored_size;
        if (matches) {
            evidence->matching_crcs++;
            break;
        }
    }
    return true;
}

/* One empty record could be chance, since its CRC is all ones. A whole table of them is not. */
static bool is_emptied(const struct pak_table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        const struct pak_record *record = &table->records[i];
        if (record->problem || record->stored_size || record->unpacked.size ||
            record->crc != UINT32_MAX)
            return false;
    }
    return true;
}

struct trial {
    const struct pak *pak;
    struct evidence evidence;
    struct error *unread; /* set to the error of a block that could not be read */
};

static bool gather_evidence(struct arena *arena, void *context, struct error *error)
{
    struct trial *trial = context;
    const struct pak *pak = trial->pak;
    struct evidence *evidence = &trial->evidence;
    uint64_t bytes_read = 0;
    uint32_t sampled = 0;
    for (uint32_t i = 0;
         i < pak->block_count && sampled < SAMPLED_BLOCKS && evidence->matching_crcs < ENOUGH_CRCS;
         i++) {
        struct pak_table table;
        const bool readable = pak_read_table(arena, pak, i, &table, error);
        if (!readable && error_is_transient(error))
            *trial->unread = *error;
        sampled += !readable || table.count;
        if (!readable || !table.count)
            continue;
        evidence->filled_blocks += fills_block(&pak->blocks[i], &table);
        evidence->matching_crcs += is_emptied(&table);
        if (!sample_crcs(&table, evidence, &bytes_read, error))
            *trial->unread = *error;
    }
    return true;
}

/* Zero rejects. The layouts that even the research left untested need a matching CRC. */
static bool score_layout(const struct pak *pak, uint32_t *score, struct error *unread,
                         struct error *error)
{
    struct trial trial = {.pak = pak, .unread = unread};
    struct arena scratch = {0};
    const bool done = arena_run(&scratch, gather_evidence, &trial, error);
    arena_free(&scratch);
    const bool needs_crc = pak->type & (PAK_MONOBLOC | PAK_PRELOADED) && !pak->ignore_crc;
    *score = trial.evidence.matching_crcs * (SAMPLED_BLOCKS + 1);
    if (*score || !needs_crc)
        *score += trial.evidence.filled_blocks;
    return done;
}

static bool choose_layout(struct arena *arena, struct pak *pak, struct span descriptors,
                          struct error *error)
{
    static const uint32_t record_sizes[] = {PAK_LONG_RECORD, PAK_SHORT_RECORD};
    const bool may_be_apart = (pak->type & (PAK_MONOBLOC | PAK_PRELOADED)) == PAK_PRELOADED;
    struct pak candidate = *pak;
    uint32_t best = 0;
    bool tied = false;
    struct error unread = {0};
    for (int apart = 0; apart <= may_be_apart; apart++) {
        candidate.leaders_apart = apart;
        candidate.blocks = ARENA_NEW(arena, struct pak_block, pak->block_count);
        if (pak->type & PAK_MONOBLOC)
            lay_out_monobloc(arena, &candidate, descriptors);
        else
            lay_out_multibloc(&candidate, descriptors);
        for (size_t i = 0; i < COUNT_OF(record_sizes); i++) {
            uint32_t score = 0;
            candidate.record_size = record_sizes[i];
            if (!score_layout(&candidate, &score, &unread, error))
                return false;
            tied = score == best || (tied && score < best);
            if (score > best) {
                best = score;
                *pak = candidate;
            }
        }
    }
    /* A matching CRC settles the layout. Anything less might be overturned by the unread block. */
    if (unread.cause && (tied || best <= SAMPLED_BLOCKS)) {
        *error = unread;
        return false;
    }
    return !tied || fail(error, CAUSE_FOREIGN, "no PAK: its blocks fit %s record layout",
                         best ? "more than one" : "neither");
}

bool pak_open(struct arena *arena, const struct source *file, bool ignore_crc, struct pak *pak,
              struct error *error)
{
    uint8_t bytes[PAK_HEADER_SIZE];
    struct span header;
    if (!source_peek(file, 0, bytes, sizeof bytes, &header, error))
        return false;
    *pak = (struct pak){
        .file = file,
        .checksum = span_u32(header, 0),
        .block_count = span_u16(header, 4),
        .type = span_u16(header, 6),
        .ignore_crc = ignore_crc,
    };
    const size_t table_size = (size_t)pak->block_count * PAK_DESCRIPTOR_SIZE;
    if (!pak->block_count || pak->type & ~KNOWN_TYPES || PAK_HEADER_SIZE + table_size > file->size)
        return fail(error, CAUSE_FOREIGN, "no PAK header");
    struct span descriptors;
    return source_load(arena, file, PAK_HEADER_SIZE, table_size, &descriptors, error) &&
           choose_layout(arena, pak, descriptors, error);
}
