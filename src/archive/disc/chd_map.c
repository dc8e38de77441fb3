#include "archive/disc/chd_map.h"

#include "archive/disc/chd_bits.h"

enum {
    MAP_LENGTH = 0,
    MAP_FIRST_HUNK = 4,
    MAP_CRC = 10,
    MAP_LENGTH_BITS = 12,
    MAP_COPY_BITS = 13,
    MAP_HEAD_BYTES = 16
};
/* The symbols beyond those of enum chd_storage. The rest refer to a parent. */
enum { SHORT_RUN = 7, LONG_RUN = 8, SAME_COPY = 9, NEXT_COPY = 10, SYMBOLS = 16 };
enum { LENGTH_ESCAPE = 1, ENTRY_BYTES = 12, MOST_CODE_BYTES = 32 };

static bool take_code(struct chd_bits *bits, struct chd_code *code)
{
    uint8_t lengths[SYMBOLS];
    for (uint32_t symbol = 0; symbol < SYMBOLS;) {
        uint32_t length = chd_bits_take(bits, 4), count = 1;
        if (length == LENGTH_ESCAPE) {
            length = chd_bits_take(bits, 4);
            count = length == LENGTH_ESCAPE ? 1 : chd_bits_take(bits, 4) + 3;
        }
        if (count > SYMBOLS - symbol)
            return false;
        memset(lengths + symbol, (int)length, count);
        symbol += count;
    }
    return chd_code_build(code, (struct span){lengths, SYMBOLS});
}

/* Leaves each hunk's symbol in its `storage`. */
static void take_symbols(struct chd_bits *bits, const struct chd_code *code, struct chd_map *map)
{
    uint8_t current = 0;
    for (uint32_t i = 0; i < map->count && !bits->has_failed;) {
        const uint8_t symbol = chd_bits_take_symbol(bits, code);
        uint32_t count = 1;
        if (symbol == LONG_RUN)
            count = 19 + 16U * chd_bits_take_symbol(bits, code);
        else if (symbol == SHORT_RUN)
            count = 3;
        else
            current = symbol;
        if (count > 1)
            count += chd_bits_take_symbol(bits, code);
        for (; count && i < map->count; count--)
            map->hunks[i++].storage = current;
    }
}

/* The map's CRC covers its entries as they would be if they were not packed. */
static uint16_t add_to_crc(uint16_t crc, const struct chd_hunk *hunk)
{
    uint8_t entry[ENTRY_BYTES];
    const uint32_t head = htobe32((uint32_t)hunk->storage << 24 | hunk->length);
    const uint64_t tail = htobe64(hunk->at << 16 | hunk->crc);
    memcpy(entry, &head, sizeof head);
    memcpy(entry + sizeof head, &tail, sizeof tail);
    return chd_crc(crc, (struct span){entry, sizeof entry});
}

static bool take_entries(struct chd_bits *bits, struct span head, uint32_t hunk_size,
                         struct chd_map *map)
{
    const uint32_t length_bits = span_u8(head, MAP_LENGTH_BITS);
    const uint32_t copy_bits = span_u8(head, MAP_COPY_BITS);
    uint64_t at = chd_number(head, MAP_FIRST_HUNK, 6), copied = 0;
    uint16_t crc = CHD_CRC_START;
    if (length_bits > 24 || copy_bits > 32)
        return false;
    for (uint32_t i = 0; i < map->count && !bits->has_failed; i++) {
        struct chd_hunk *hunk = &map->hunks[i];
        const uint8_t symbol = hunk->storage;
        if (symbol <= CHD_STORED) {
            hunk->at = at;
            hunk->length = symbol == CHD_STORED ? hunk_size : chd_bits_take(bits, length_bits);
            hunk->crc = (uint16_t)chd_bits_take(bits, 16);
            at += hunk->length;
        } else {
            if (symbol == CHD_COPY)
                copied = chd_bits_take(bits, copy_bits);
            else if (symbol == NEXT_COPY)
                copied++;
            else if (symbol != SAME_COPY)
                return false;
            if (copied >= i)
                return false;
            *hunk = (struct chd_hunk){.at = copied, .storage = CHD_COPY};
        }
        crc = add_to_crc(crc, hunk);
        if (hunk->storage == CHD_COPY && map->hunks[copied].storage == CHD_COPY)
            *hunk = map->hunks[copied];
    }
    return !bits->has_failed && crc == chd_number(head, MAP_CRC, 2);
}

static bool load(struct arena *arena, const struct chd_header *header, uint64_t at, size_t length,
                 struct span *bytes, struct error *error)
{
    return chd_check_present(header, at, length, "its map", error) &&
           source_load(arena, header->file, at, length, bytes, error);
}

static bool read_packed_map(struct arena *arena, const struct chd_header *header,
                            struct chd_map *map, struct error *error)
{
    struct span head;
    struct chd_bits bits = {0};
    struct chd_code code;
    if (!load(arena, header, header->map_at, MAP_HEAD_BYTES, &head, error))
        return false;
    const size_t longest = MOST_CODE_BYTES + (size_t)map->count * ENTRY_BYTES;
    if (!load(arena, header, header->map_at + MAP_HEAD_BYTES,
              min_size(span_u32_big(head, MAP_LENGTH), longest), &bits.bytes, error))
        return false;
    if (take_code(&bits, &code)) {
        take_symbols(&bits, &code, map);
        if (take_entries(&bits, head, header->hunk_size, map))
            return true;
    }
    return chd_fail_damaged(header, "its map of hunks does not unpack to match its CRC", error);
}

static bool read_plain_map(struct arena *arena, const struct chd_header *header,
                           struct chd_map *map, struct error *error)
{
    struct span entries;
    if (!load(arena, header, header->map_at, (size_t)map->count * 4, &entries, error))
        return false;
    for (uint32_t i = 0; i < map->count; i++) {
        const uint64_t at = (uint64_t)span_u32_big(entries, (uint64_t)i * 4) * header->hunk_size;
        map->hunks[i] = (struct chd_hunk){.at = at,
                                          .length = header->hunk_size,
                                          .storage = at ? CHD_STORED_WITHOUT_CRC : CHD_ZEROS};
    }
    return true;
}

bool chd_read_map(struct arena *arena, const struct chd_header *header, struct chd_map *map,
                  struct error *error)
{
    map->count = (uint32_t)(align_up(header->size, header->hunk_size) / header->hunk_size);
    map->hunks = ARENA_NEW(arena, struct chd_hunk, map->count);
    return (*header->codecs[0] ? read_packed_map : read_plain_map)(arena, header, map, error);
}
