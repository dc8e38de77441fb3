#include "export/png.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

#define SIGNATURE "\x89PNG\r\n\x1A\n"

enum { CHUNK_OVERHEAD = 12, HEADER_BYTES = 13, ZLIB_HEADER = 2, ZLIB_CHECKSUM = 4 };
/* Each row is one stored deflate block: five bytes of header, then the filter type. */
enum { BLOCK_HEADER = 5, ROW_OVERHEAD = BLOCK_HEADER + 1 };

static uint64_t data_size(uint32_t width, uint32_t height, uint32_t channels)
{
    return ZLIB_HEADER + height * (ROW_OVERHEAD + (uint64_t)width * channels) + ZLIB_CHECKSUM;
}

uint64_t png_stored_size(uint32_t width, uint32_t height, uint32_t channels)
{
    return sizeof SIGNATURE - 1 + 3 * (uint64_t)CHUNK_OVERHEAD + HEADER_BYTES +
           data_size(width, height, channels);
}

static void store_big(uint8_t *out, uint32_t value)
{
    store_u32(out, __builtin_bswap32(value));
}

/* Frames the `length` bytes at `chunk + 8`, and returns where the next chunk starts. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t length)
{
    store_big(chunk, (uint32_t)length);
    memcpy(chunk + 4, type, 4);
    store_big(chunk + 8 + length, libdeflate_crc32(0, chunk + 4, length + 4));
    return chunk + CHUNK_OVERHEAD + length;
}

/* Framed here because st_size must be exact in advance, and where zlib splits blocks is its own
 * affair. */
static void append_stored(struct buffer *out, const struct image *image)
{
    const uint32_t channels = image_channels(image);
    const uint32_t row_bytes = 1 + image->width * channels;
    uint8_t *chunk =
        buffer_extend(out, (size_t)png_stored_size(image->width, image->height, channels));
    if (!chunk)
        return;
    memcpy(chunk, SIGNATURE, sizeof SIGNATURE - 1);
    chunk += sizeof SIGNATURE - 1;
    const uint8_t form[] = {8, channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB_ALPHA, 0, 0,
                            0};
    store_big(chunk + 8, image->width);
    store_big(chunk + 12, image->height);
    memcpy(chunk + 16, form, sizeof form);
    chunk = close_chunk(chunk, "IHDR", HEADER_BYTES);

    uint8_t *row = chunk + 8 + ZLIB_HEADER;
    uint32_t checksum = 1;
    store_u16(chunk + 8, 0x0178);
    image_render(image, row + ROW_OVERHEAD, BLOCK_HEADER + row_bytes);
    for (uint32_t y = 0; y < image->height; y++, row += BLOCK_HEADER + row_bytes) {
        row[0] = y + 1 == image->height;
        store_u16(row + 1, row_bytes);
        store_u16(row + 3, ~row_bytes);
        row[BLOCK_HEADER] = PNG_FILTER_VALUE_NONE;
        checksum = libdeflate_adler32(checksum, row + BLOCK_HEADER, row_bytes);
    }
    store_big(row, checksum);
    close_chunk(
        close_chunk(chunk, "IDAT", (size_t)data_size(image->width, image->height, channels)),
        "IEND", 0);
}

static void append_compressed(struct buffer *out, const struct image *image)
{
    const uint32_t channels = image_channels(image);
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = image->width,
        .height = image->height,
        .format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGBA,
    };
    const size_t stride = (size_t)image->width * channels;
    png_alloc_size_t size = (png_alloc_size_t)PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *room = buffer_reserve(out, size);
    uint8_t *pixels = room ? malloc(stride * image->height) : NULL;
    if (pixels)
        image_render(image, pixels, stride);
    if (pixels && png_image_write_to_memory(&png, room, &size, 0, pixels, 0, NULL))
        out->size += size;
    else
        buffer_fail(out, CAUSE_MEMORY);
    free(pixels);
}

void png_append(struct buffer *out, const struct image *image, bool compress)
{
    if (compress)
        append_compressed(out, image);
    else
        append_stored(out, image);
}
