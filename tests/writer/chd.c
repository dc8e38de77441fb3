/* The SHA-1s, which edenfs does not read, are left at zero. */
#include "writer/chd.h"

#include <string.h>

enum { HEADER = 124, MAP_AT = 40, METADATA_AT = 48, LENGTH_BITS = 22, COPY_BITS = 17 };
enum { STORED = 4, COPY = 5, SHORT_RUN = 7, LONG_RUN = 8, SAME_COPY = 9, NEXT_COPY = 10 };

static void point_to_end(struct bytes *out, size_t field)
{
    set_big(out, field, 8, out->size);
}

static uint16_t crc16(struct bytes bytes)
{
    unsigned crc = 0xFFFF;
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned top = (crc >> 8 ^ bytes.data[i]) & 0xFF;
        top ^= top >> 4;
        crc = crc << 8 ^ top << 12 ^ top << 5 ^ top;
    }
    return (uint16_t)crc;
}

static void put_frames(struct bytes *out, const struct chd_track *track, bool has_subcode)
{
    const size_t swap = strcmp(track->type, "AUDIO") == 0;
    for (size_t at = 0; at < track->sectors.size; at += track->sector_size) {
        const size_t start = put_zeros(out, CHD_FRAME_BYTES);
        for (size_t i = 0; i < track->sector_size; i++)
            out->data[start + i] = track->sectors.data[at + (i ^ swap)];
        if (has_subcode)
            memcpy(out->data + start + 2352, rng_bytes(&(struct rng){start}, 96).data, 96);
    }
    put_align(out, 4 * (size_t)CHD_FRAME_BYTES);
}

/* Returns where its link to the next entry is. */
static size_t put_metadata(struct bytes *out, const char *tag, int number,
                           const struct chd_track *track)
{
    const char *text = writer_format("TRACK:%d TYPE:%s SUBTYPE:NONE FRAMES:%zu", number,
                                     track->type, track->sectors.size / track->sector_size);
    if (strcmp(tag, "CHTR") != 0)
        text = writer_format("%s PREGAP:%d PGTYPE:%s%s PGSUB:NONE POSTGAP:%d", text, track->pregap,
                             track->is_pregap_stored ? "V" : "", track->type, track->postgap);
    put_text(out, tag);
    put8(out, 1);
    put_big(out, 3, strlen(text) + 1);
    const size_t link = put_zeros(out, 8);
    put_data(out, text, strlen(text) + 1);
    return link;
}

/* Symbol 0 has 3 bits, symbols 1 and 2 have 5, and the rest 4. */
static void put_symbol(struct bit_stream *out, size_t symbol)
{
    put_bits(out,
             symbol == 0  ? 3
             : symbol < 3 ? 5
                          : 4,
             symbol == 0  ? 7
             : symbol < 3 ? symbol - 1
                          : symbol - 2);
}

static void put_symbols(struct bit_stream *out, struct bytes symbols)
{
    put_bits(out, 24, 0x35514A);
    for (size_t i = 0, run = 0; i < symbols.size; i += run < 3 ? 1 : run) {
        const uint8_t before = i ? symbols.data[i - 1] : 0;
        for (run = 0; run < 274 && i + run < symbols.size && symbols.data[i + run] == before;)
            run++;
        put_symbol(out, run < 3 ? symbols.data[i] : run < 19 ? SHORT_RUN : LONG_RUN);
        if (run >= 19)
            put_symbol(out, (run - 19) / 16);
        if (run >= 3)
            put_symbol(out, (run - 3) % 16);
    }
}

struct map {
    struct bytes symbols, entries;
    struct bit_stream fields;
    size_t last_copied;
};

static void note_entry(struct map *map, size_t type, size_t length, size_t at, uint16_t crc)
{
    put_big(&map->entries, 1, type);
    put_big(&map->entries, 3, length);
    put_big(&map->entries, 6, at);
    put_big(&map->entries, 2, crc);
}

static void note_copy(struct map *map, size_t original)
{
    const int symbol = original == map->last_copied       ? SAME_COPY
                       : original == map->last_copied + 1 ? NEXT_COPY
                                                          : COPY;
    put8(&map->symbols, symbol);
    put_bits(&map->fields, symbol == COPY ? COPY_BITS : 0, original);
    note_entry(map, COPY, 0, original, 0);
    map->last_copied = original;
}

static void put_map(struct bytes *out, const struct map *map, size_t first_hunk)
{
    struct bit_stream bits = {0};
    put_symbols(&bits, map->symbols);
    for (size_t i = 0; i < map->fields.count; i++)
        put_bits(&bits, 1, (uint64_t)map->fields.bytes.data[i / 8] >> (7 - i % 8));
    point_to_end(out, MAP_AT);
    put_big(out, 4, bits.bytes.size);
    put_big(out, 6, first_hunk);
    put_big(out, 2, crc16(map->entries));
    put_data(out, (const uint8_t[]){LENGTH_BITS, COPY_BITS, 0, 0}, 4);
    put_bytes(out, bits.bytes);
}

static void put_packed_hunks(struct bytes *out, struct bytes frames, struct chd_design design)
{
    const size_t size = design.hunk_frames * CHD_FRAME_BYTES, first_hunk = out->size;
    struct map map = {0};
    for (size_t i = 0; i < frames.size / size; i++) {
        const struct bytes hunk = bytes_of(frames.data + i * size, size);
        size_t original = 0;
        while (memcmp(frames.data + original * size, hunk.data, size) != 0)
            original++;
        if (original < i) {
            note_copy(&map, original);
            continue;
        }
        const size_t slot = i % (strlen(design.codecs) / 4);
        const size_t type = design.codecs[4 * slot] == '-' ? STORED : slot;
        const struct bytes packed = i == 0 && design.first_hunk.size
                                        ? design.first_hunk
                                        : pack_hunk(design.codecs + 4 * slot, hunk);
        put8(&map.symbols, (int64_t)type);
        put_bits(&map.fields, type == STORED ? 0 : LENGTH_BITS, packed.size);
        put_bits(&map.fields, 16, crc16(hunk));
        note_entry(&map, type, packed.size, put_bytes(out, packed), crc16(hunk));
    }
    put_map(out, &map, first_hunk);
}

static void put_plain_hunks(struct bytes *out, struct bytes frames, size_t size)
{
    struct bytes hunks = {0};
    const uint8_t *zeros = NEW(uint8_t, size);
    const size_t first = (out->size + frames.size / size * 4) / size + 1;
    point_to_end(out, MAP_AT);
    for (size_t at = 0; at < frames.size; at += size)
        put_big(out, 4,
                memcmp(frames.data + at, zeros, size) == 0
                    ? 0
                    : first + put_data(&hunks, frames.data + at, size) / size);
    put_zeros(out, first * size - out->size);
    put_bytes(out, hunks);
}

struct bytes write_chd(const struct chd_track *tracks, int count, struct chd_design design)
{
    const size_t hunk_size = design.hunk_frames * CHD_FRAME_BYTES;
    struct bytes frames = {0}, out = bytes_of_text("MComprHD");
    for (int i = 0; i < count; i++)
        put_frames(&frames, &tracks[i], design.has_subcode);
    put_big(&out, 4, HEADER);
    put_big(&out, 4, 5);
    put_text(&out, design.codecs);
    put_zeros(&out, 32 - out.size);
    put_big(&out, 8, frames.size);
    put_zeros(&out, 16);
    put_big(&out, 4, hunk_size);
    put_big(&out, 4, CHD_FRAME_BYTES);
    put_zeros(&out, HEADER - out.size);
    size_t link = METADATA_AT;
    for (int i = 0; i < count; i++) {
        point_to_end(&out, link);
        link = put_metadata(&out, design.tag, i + 1, &tracks[i]);
    }
    put_align(&frames, hunk_size);
    if (*design.codecs)
        put_packed_hunks(&out, frames, design);
    else
        put_plain_hunks(&out, frames, hunk_size);
    return out;
}
