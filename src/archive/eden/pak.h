/* Eden's PAK: a table of blocks, each a table of checksummed and perhaps packed sub-blocks. */
#ifndef ARCHIVE_EDEN_PAK_H
#define ARCHIVE_EDEN_PAK_H

#include "base/source.h"

enum { PAK_SECTOR = 2048, PAK_HEADER_SIZE = 8, PAK_DESCRIPTOR_SIZE = 4 };
enum { PAK_COUNT_SIZE = 4, PAK_LONG_RECORD = 20, PAK_SHORT_RECORD = 16 };
enum { PAK_MONOBLOC = 1, PAK_OVERLAPPED = 2, PAK_PRELOADED = 4 };
enum { PAK_PACKED = 1, PAK_RESIDENT = 2, PAK_MULTIPLE = 4 };

struct pak_block {
    uint64_t offset, size; /* the allocation, which is empty for an empty block */
    uint64_t leader_offset;
    uint32_t leader_size; /* as the descriptor gives it, in bytes; 0 in a monobloc */
};

struct pak {
    const struct source *file;
    uint32_t checksum;
    uint16_t type;
    uint32_t block_count;
    struct pak_block *blocks;
    uint32_t record_size;
    bool leaders_apart; /* preloaded leaders follow the block table instead of heading each block */
    bool ignore_crc;
};

struct pak_record {
    struct source unpacked;
    const struct source *stored; /* as much of the payload as the block and the file hold */
    uint64_t offset;
    uint32_t flags, stored_size, overlap, crc;
    bool ignore_crc;
    const struct error *problem; /* damage that shows without reading the payload */
};

struct pak_table {
    struct pak_record *records;
    uint32_t count;
};

/* Tells the record size by structure and sampled CRCs. Fails with CAUSE_FOREIGN if it is no PAK. */
bool pak_open(struct arena *arena, const struct source *file, bool ignore_crc, struct pak *pak,
              struct error *error);

/* An empty block has no records. */
bool pak_read_table(struct arena *arena, const struct pak *pak, uint32_t block,
                    struct pak_table *table, struct error *error);

/* Writes the record's fields as `record_size` bytes. */
void pak_store_record(const struct pak_record *record, uint32_t record_size, uint8_t *out);

/* The CRC that a record gives for these stored bytes. */
bool pak_crc(const struct source *stored, uint32_t *crc, struct error *error);

/* Reads the stored bytes of a record that has no `problem`, whatever `ignore_crc` is. */
bool pak_check_crc(const struct pak_record *record, bool *matches, struct error *error);

/* How many LZ77 tokens reach before the start of the data. */
bool pak_count_early_matches(const struct pak_record *record, size_t *count, struct error *error);

#endif
