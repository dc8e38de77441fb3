#include "writer/bundles.h"

#include <lzma.h>
#include <string.h>
#include <zlib.h>

static void put64(struct bytes *out, uint64_t value)
{
    put32(out, (uint32_t)value);
    put32(out, (uint32_t)(value >> 32));
}

static uint32_t crc_of(const void *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}

static uint64_t size_of(const struct bundled *file)
{
    return file->claimed_size ? file->claimed_size : file->bytes.size;
}

static struct bytes pack(struct bytes plain, enum bundle_method method)
{
    enum { ZLIB_HEAD = 2, ZLIB_TAIL = 4 };
    if (method == UNPACKED)
        return plain;
    if (method == XZ_IN_ZIP) {
        const size_t room = lzma_stream_buffer_bound(plain.size);
        struct bytes xz = {NEW(uint8_t, room), 0, room};
        return lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, plain.data, plain.size, xz.data,
                                       &xz.size, room) == LZMA_OK
                   ? xz
                   : (struct bytes){0};
    }
    uLongf size = compressBound(plain.size);
    uint8_t *packed = NEW(uint8_t, size);
    compress2(packed, &size, plain.data, plain.size, 1);
    return bytes_of(packed + ZLIB_HEAD, size - ZLIB_HEAD - ZLIB_TAIL);
}

/* What the local header and the directory's record have in common, as far as the CRC. */
static void put_zip_fields(struct bytes *out, const struct bundled *file, bool is_streamed)
{
    static const int codes[] = {
        [DEFLATED] = 8, [UNPACKED] = 0, [XZ_IN_ZIP] = 95, [ENCRYPTED] = 8, [UNKNOWN_METHOD] = 9};
    put16(out, 45);
    put16(out, (file->method == ENCRYPTED) | is_streamed << 3 | file->is_utf8 << 11);
    put16(out, codes[file->method]);
    put32(out, 0x210000);
}

static void put_zip_file(struct bytes *out, struct bytes *directory, const struct bundled *file,
                         bool is_streamed)
{
    const struct bytes packed = pack(file->bytes, file->method);
    const size_t name_length = strlen(file->path);
    const uint32_t crc = crc_of(file->bytes.data, file->bytes.size) ^ file->has_wrong_crc;
    struct bytes sizes = {0};
    put32(&sizes, crc);
    put32(&sizes, (int64_t)packed.size);
    put32(&sizes, (uint32_t)size_of(file));
    const uint32_t at = put_text(out, "PK\3\4");
    put_zip_fields(out, file, is_streamed);
    put_data(out, is_streamed ? NEW(uint8_t, sizes.size) : sizes.data, sizes.size);
    put32(out, (int64_t)name_length);
    put_text(out, file->path);
    put_bytes(out, packed);

    struct bytes extra = {0};
    if (is_streamed) {
        put_text(out, "PK\7\10");
        put_bytes(out, sizes);
        memset(sizes.data + 4, 0xFF, 8);
        put32(&extra, 24 << 16 | 1);
        put64(&extra, size_of(file));
        put64(&extra, packed.size);
        put64(&extra, at);
    }
    if (file->unicode_path) {
        put16(&extra, 0x7075);
        put16(&extra, 5 + (int64_t)strlen(file->unicode_path));
        put8(&extra, 1);
        put32(&extra, crc_of(file->path, name_length));
        put_text(&extra, file->unicode_path);
    }
    put_text(directory, "PK\1\2\x2D\3");
    put_zip_fields(directory, file, is_streamed);
    put_bytes(directory, sizes);
    put16(directory, (int64_t)name_length);
    put16(directory, (int64_t)extra.size);
    put_zeros(directory, 8);
    put16(directory, file->is_link ? 0120777 : 0644);
    put32(directory, is_streamed ? UINT32_MAX : at);
    put_text(directory, file->path);
    put_bytes(directory, extra);
}

static struct bytes write_any_zip(const struct bundled *files, int count, bool is_zip64)
{
    struct bytes out = {0};
    struct bytes directory = {0};
    for (int i = 0; i < count; i++)
        put_zip_file(&out, &directory, &files[i], is_zip64);
    const uint32_t start = put_bytes(&out, directory);
    if (is_zip64) {
        const uint32_t end = put_text(&out, "PK\6\6");
        put64(&out, 44);
        put32(&out, 45 << 16 | 45);
        const uint64_t fields[] = {0, (uint64_t)count, (uint64_t)count, directory.size, start};
        for (size_t i = 0; i < LENGTH_OF(fields); i++)
            put64(&out, fields[i]);
        put_text(&out, "PK\6\7");
        put32(&out, 0);
        put64(&out, end);
        put32(&out, 1);
    }
    put_text(&out, "PK\5\6");
    put32(&out, 0);
    put32(&out, is_zip64 ? UINT32_MAX : (uint32_t)count * 0x10001);
    put32(&out, is_zip64 ? UINT32_MAX : (uint32_t)directory.size);
    put32(&out, is_zip64 ? UINT32_MAX : start);
    put16(&out, 0);
    return out;
}

struct bytes write_zip(const struct bundled *files, int count)
{
    return write_any_zip(files, count, false);
}

struct bytes write_streamed_zip64(const struct bundled *files, int count)
{
    return write_any_zip(files, count, true);
}

static void put_7z_number(struct bytes *out, uint64_t value)
{
    put8(out, value < 0x80 ? (int64_t)value : 0xFF);
    if (value >= 0x80)
        put64(out, value);
}

/* The columns of a 7z's index, which have a row for each block or for each file. */
struct columns {
    uint64_t blocks;
    struct bytes packed, packed_sizes, coders, block_sizes, counts, sizes, crcs, names;
};

static void add_block(struct columns *columns, const struct bundled *files, int count)
{
    static const char *const coders[] = {"\1\3\4\1\10", "\1\1\0", "\1\4\6\xF1\7\1", "\1\3\4\1\11",
                                         "\1\3\4\1\x5F"};
    struct bytes plain = {0};
    uint64_t size = 0;
    for (const struct bundled *file = files; file < files + count; file++) {
        put_bytes(&plain, file->bytes);
        size += size_of(file);
        if (file + 1 < files + count)
            put_7z_number(&columns->sizes, size_of(file));
        put32(&columns->crcs, crc_of(file->bytes.data, file->bytes.size) ^ file->has_wrong_crc);
        for (size_t i = 0; i <= strlen(file->path); i++)
            put16(&columns->names, (uint8_t)file->path[i]);
    }
    const struct bytes packed = pack(plain, files->method);
    columns->blocks++;
    put_bytes(&columns->packed, packed);
    put_7z_number(&columns->packed_sizes, packed.size);
    put_data(&columns->coders, coders[files->method], 2 + (size_t)coders[files->method][1]);
    put_7z_number(&columns->block_sizes, size);
    put_7z_number(&columns->counts, (uint64_t)count);
}

static void put_column(struct bytes *out, const char *tag, size_t tag_length, struct bytes column)
{
    put_data(out, tag, tag_length);
    put_bytes(out, column);
}

struct bytes write_7z(const struct bundled *files, int count)
{
    struct columns columns = {0};
    for (int first = 0, end = 1; first < count; end++) {
        if (end == count || files[end].starts_block) {
            add_block(&columns, files + first, end - first);
            first = end;
        }
    }
    struct bytes index = {0};
    put_data(&index, "\1\4\6\0", 4);
    put_7z_number(&index, columns.blocks);
    put_column(&index, "\11", 1, columns.packed_sizes);
    put_data(&index, "\0\7\13", 3);
    put_7z_number(&index, columns.blocks);
    put_column(&index, "\0", 1, columns.coders);
    put_column(&index, "\14", 1, columns.block_sizes);
    put_column(&index, "\0\10\15", 3, columns.counts);
    put_column(&index, "\11", columns.sizes.size > 0, columns.sizes);
    put_column(&index, "\12\1", 2, columns.crcs);
    put_data(&index, "\0\0\5", 3);
    put_7z_number(&index, (uint64_t)count);
    put8(&index, 0x11);
    put_7z_number(&index, columns.names.size + 1);
    put_column(&index, "\0", 1, columns.names);
    put16(&index, 0);

    struct bytes out = {0};
    put_data(&out, "7z\xBC\xAF\x27\x1C\0\4\0\0\0\0", 12);
    put64(&out, columns.packed.size);
    put64(&out, index.size);
    put32(&out, crc_of(index.data, index.size));
    set32(&out, 8, crc_of(out.data + 12, 20));
    put_bytes(&out, columns.packed);
    put_bytes(&out, index);
    return out;
}
