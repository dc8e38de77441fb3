/* What the index of a ZIP or 7z says of each entry. */
#ifndef ARCHIVE_HOST_BUNDLE_INDEX_H
#define ARCHIVE_HOST_BUNDLE_INDEX_H

#include "base/limits.h"
#include "base/source.h"

enum decoder_kind {
    DECODER_7Z,
    /* These two read one member, from its local header. */
    DECODER_ZIP_DEFLATE,
    DECODER_ZIP_OTHER,
};

enum entry_type { ENTRY_FILE, ENTRY_FOLDER, ENTRY_SPECIAL };

struct bundle_entry {
    char *path; /* UTF-8, and otherwise as stored */
    enum entry_type type;
    uint64_t size;
    bool is_encrypted;
    enum decoder_kind kind;
    /* Of a ZIP only. */
    bool is_plain; /* stored without packing */
    uint64_t header_at, packed_size;
    uint32_t crc;
};

struct bundle_index {
    struct bundle_entry *entries;
    size_t count;
};

static inline struct bundle_entry *bundle_index_add(struct arena *arena, struct bundle_index *index)
{
    if (index->count == LIMIT_ENTRIES)
        arena_over_limit(arena, "entries in one ZIP or 7z", LIMIT_ENTRIES);
    return ARENA_PUSH(arena, index->entries, index->count);
}

#endif
