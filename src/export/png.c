#include "export/png.h"

#include "export/png_rows.h"

#include <libdeflate.h>
#include <png.h>

#define SIGNATURE "\x89PNG\r\n\x1A\n"

enum { CHUNK_OVERHEAD = 12, HEADER_BYTES = 13, ZLIB_HEADER = 2, ZLIB_CHECKSUM = 4 };
enum { DATA_AT = sizeof SIGNATURE - 1 + CHUNK_OVERHEAD + HEADER_BYTES + 8 };
/* Higher levels take half as long again, and save about a twentieth. */
enum { DEFLATE_LEVEL = 1 };
/* Each row is one stored deflate block: five bytes of header, then the filter type. */
enum { BLOCK_HEADER = 5, ROW_OVERHEAD = BLOCK_HEADER + 1 };

static uint64_t data_size(uint32_t width, uint32_t height, uint32_t channels)
{
    return ZLIB_HEADER + height * (ROW_OVERHEAD + (uint64_t)width * channels) + ZLIB_CHECKSUM;
}

static uint64_t file_size(uint64_t data_bytes)
{
    return sizeof SIGNATURE - 1 + 3 * (uint64_t)CHUNK_OVERHEAD + HEADER_BYTES + data_bytes;
}

uint64_t png_stored_size(uint32_t width, uint32_t height, uint32_t channels)
{
    return file_size(data_size(width, height, channels));
}

/* Frames the `length` bytes at `chunk + 8`, and returns where the next chunk starts. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t length)
{
    store_u32_big(chunk, (uint32_t)length);
    memcpy(chunk + 4, type, 4);
    store_u32_big(chunk + 8 + length, libdeflate_crc32(0, chunk + 4, length + 4));
    return chunk + CHUNK_OVERHEAD + length;
}

/* Makes a file of the `data_bytes` that lie at DATA_AT in the room after the buffer's contents. */
static void close_file(struct buffer *out, const struct image *image, uint32_t channels,
                       size_t data_bytes)
{
    static const uint8_t types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGB_ALPHA};
    const uint8_t form[] = {8, types[channels], 0, 0, 0};
    uint8_t *chunk = out->data + out->size;
    memcpy(chunk, SIGNATURE, sizeof SIGNATURE - 1);
    chunk += sizeof SIGNATURE - 1;
    store_u32_big(chunk + 8, image->width);
    store_u32_big(chunk + 12, image->height);
    memcpy(chunk + 16, form, sizeof form);
    chunk = close_chunk(chunk, "IHDR", HEADER_BYTES);
    close_chunk(close_chunk(chunk, "IDAT", data_bytes), "IEND", 0);
    out->size += (size_t)file_size(data_bytes);
}

/* Framed here because st_size must be exact in advance, and where zlib splits blocks is its own
 * affair. */
static void append_stored(struct buffer *out, const struct image *image)
{
    const uint32_t channels = image_channels(image);
    const uint32_t row_bytes = 1 + image->width * channels;
    uint8_t *file =
        buffer_reserve(out, (size_t)png_stored_size(image->width, image->height, channels));
    if (!file)
        return;
    uint8_t *row = file + DATA_AT + ZLIB_HEADER;
    uint32_t checksum = 1;
    store_u16(file + DATA_AT, 0x0178);
    image_render(image, row + ROW_OVERHEAD, BLOCK_HEADER + row_bytes);
    for (uint32_t y = 0; y < image->height; y++, row += BLOCK_HEADER + row_bytes) {
        row[0] = y + 1 == image->height;
        store_u16(row + 1, row_bytes);
        store_u16(row + 3, ~row_bytes);
        row[BLOCK_HEADER] = PNG_FILTER_VALUE_NONE;
        checksum = libdeflate_adler32(checksum, row + BLOCK_HEADER, row_bytes);
    }
    store_u32_big(row, checksum);
    close_file(out, image, channels, (size_t)data_size(image->width, image->height, channels));
}

/* libpng deflates only with zlib, which takes ten times as long. */
static void append_compressed(struct buffer *out, const struct image *image)
{
    struct buffer rows = {0};
    const uint32_t channels = png_rows_append(&rows, image);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (rows.failure || !compressor) {
        buffer_fail(out, rows.failure ? rows.failure : CAUSE_MEMORY);
    } else {
        const size_t room = libdeflate_zlib_compress_bound(compressor, rows.size);
        uint8_t *file = buffer_reserve(out, (size_t)file_size(room));
        if (file)
            close_file(
                out, image, channels,
                libdeflate_zlib_compress(compressor, rows.data, rows.size, file + DATA_AT, room));
    }
    libdeflate_free_compressor(compressor);
    buffer_free(&rows);
}

void png_append(struct buffer *out, const struct image *image, bool compress)
{
    if (compress)
        append_compressed(out, image);
    else
        append_stored(out, image);
}
