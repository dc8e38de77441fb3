#include "writer/archives.h"

#include <string.h>
#include <zlib.h>

enum { SECTOR = 2048, WINDOW = 4096, LONGEST_MATCH = 18, HASH_SIZE = 1 << 14 };

struct bytes lz77_pack(struct bytes plain)
{
    struct bytes out = {0};
    size_t *latest = NEW(size_t, HASH_SIZE); /* the place, plus one, where three bytes last stood */
    size_t control = 0;
    for (size_t at = 0, item = 0; at < plain.size; item++) {
        if (item % 8 == 0)
            control = put8(&out, 0);
        size_t length = 0;
        size_t distance = 0;
        if (at + 3 <= plain.size) {
            const uint32_t hash =
                (uint32_t)(plain.data[at] | plain.data[at + 1] << 8 | plain.data[at + 2] << 16) *
                    2654435761U >>
                18;
            distance = latest[hash] ? at + 1 - latest[hash] : WINDOW + 1;
            latest[hash] = at + 1;
            while (distance <= WINDOW && length < LONGEST_MATCH && at + length < plain.size &&
                   plain.data[at + length] == plain.data[at + length - distance])
                length++;
        }
        if (length >= 3) {
            put16(&out, (int64_t)((distance - 1) << 4 | (length - 3)));
            at += length;
        } else {
            out.data[control] |= (uint8_t)(1 << item % 8);
            put8(&out, plain.data[at++]);
        }
    }
    return out;
}

uint32_t eden_crc(struct bytes stored)
{
    return ~(uint32_t)crc32_z(0, stored.data, stored.size);
}

struct payload plain_payload(struct bytes bytes)
{
    return (struct payload){bytes, bytes.size, false};
}

struct payload packed_payload(struct bytes bytes)
{
    return (struct payload){lz77_pack(bytes), bytes.size, true};
}

static void pad_sector(struct bytes *out)
{
    static const char filler[] = "filler, which a reader must not look at. ";
    while (out->size % SECTOR)
        put8(out, filler[out->size % (sizeof filler - 1)]);
}

/* The record table and the first payload. */
static struct bytes write_leader(const struct block_design *block, int record_size)
{
    struct bytes out = {0};
    if (!block->count)
        return out;
    put32(&out, block->count);
    for (const struct payload *payload = block->payloads; payload < block->payloads + block->count;
         payload++) {
        put32(&out, record_size == 20 ? payload->packed : (int64_t)payload->stored.size);
        put32(&out, record_size == 20 ? (int64_t)payload->stored.size : payload->packed);
        put32(&out, (int64_t)payload->size);
        if (record_size == 20)
            put32(&out, payload->packed ? WINDOW : 0xCDCDCDCD);
        put32(&out, eden_crc(payload->stored));
    }
    put_bytes(&out, block->payloads[0].stored);
    return out;
}

struct bytes write_pak(const struct block_design *blocks, int count, int record_size,
                       enum pak_form form)
{
    struct bytes out = {0};
    put32(&out, 0x1DE0C0DE);
    put16(&out, count);
    put16(&out, form == MONOBLOC ? 1 : form == MULTIBLOC ? 0 : 4);
    put_zeros(&out, 4 * (size_t)count);
    for (int i = 0; form == PRELOADED_APART && i < count; i++)
        put_bytes(&out, write_leader(&blocks[i], record_size));
    pad_sector(&out);
    for (int i = 0; i < count; i++) {
        const size_t start = out.size;
        const struct bytes leader = write_leader(&blocks[i], record_size);
        if (form != PRELOADED_APART)
            put_bytes(&out, leader);
        for (int k = 1; k < blocks[i].count; k++) {
            pad_sector(&out);
            put_bytes(&out, blocks[i].payloads[k].stored);
        }
        pad_sector(&out);
        const size_t leader_size =
            form == MULTIBLOC ? (leader.size + SECTOR - 1) / SECTOR : leader.size;
        set32(&out, 8 + 4 * (size_t)i,
              (int64_t)(form == MONOBLOC ? start / SECTOR
                                         : (out.size - start) / SECTOR | leader_size << 16));
    }
    return out;
}

struct bytes write_simple_pak(const struct bytes *payloads, int count, int record_size)
{
    struct block_design block = {.count = count};
    for (int i = 0; i < count; i++)
        block.payloads[i] = plain_payload(payloads[i]);
    return write_pak(&block, 1, record_size, MULTIBLOC);
}

static void put_group(struct bytes *tree, const char *name, int children, int count_width)
{
    put8(tree, 256 - (int64_t)strlen(name));
    for (; !count_width && children >= 128; children /= 128)
        put8(tree, children % 128 + 128);
    const size_t width = count_width ? (size_t)count_width : 1;
    const size_t at = put_zeros(tree, width);
    set_number(tree, at, (int)width, children);
    put_text(tree, name);
}

static size_t folder_length(const char *path)
{
    return strchr(path, '/') ? strcspn(path, "/") + 1 : 0;
}

static bool share_group(const char *a, const char *b)
{
    return folder_length(a) == folder_length(b) && strncmp(a, b, folder_length(a)) == 0 &&
           strcmp(strrchr(a, '.'), strrchr(b, '.')) == 0;
}

struct bytes write_zap(const struct stored_file *files, int count, int count_width)
{
    struct bytes tree = {0};
    for (int first = 0, end = 0; first < count; first = end) {
        const char *path = files[first].path;
        while (end < count && share_group(path, files[end].path))
            end++;
        if (folder_length(path))
            put_group(&tree, writer_format("%.*s", (int)folder_length(path) - 1, path), 1,
                      count_width);
        put_group(&tree, strrchr(path, '.'), end - first, count_width);
        for (int i = first; i < end; i++) {
            const char *stem = files[i].path + folder_length(path);
            put8(&tree, strrchr(stem, '.') - stem);
            put_data(&tree, stem, (size_t)(strrchr(stem, '.') - stem));
        }
    }
    put8(&tree, 0);
    return write_zap_with_tree(files, count, tree);
}

struct bytes write_zap_with_tree(const struct stored_file *files, int count, struct bytes tree)
{
    struct bytes out = bytes_of_text("ZAP!");
    put32(&out, 0x10000);
    put32(&out, 0);
    put32(&out, count);
    const size_t offsets = put_zeros(&out, 4 * ((size_t)count + 1));
    for (int i = 0; i <= count; i++) {
        const uint32_t at = put32(&out, (int64_t)(i < count ? files[i].bytes.size : tree.size));
        set32(&out, offsets + 4 * (size_t)i, at);
        put_bytes(&out, i < count ? lz77_pack(files[i].bytes) : tree);
    }
    set32(&out, 8, (int64_t)out.size);
    return out;
}
