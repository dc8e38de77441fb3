#include "export/png_rows.h"

#include <stdlib.h>

enum { FILTER_NONE = 0, FILTER_PAETH = 4 };

/* Rows of pixels, each after the byte for its filter type. */
struct rows {
    uint8_t *bytes;
    size_t width, height, stride;
};

static uint8_t *pixels_of(const struct rows *rows, size_t y)
{
    return rows->bytes + y * rows->stride + 1;
}

static bool is_opaque(const struct rows *rows)
{
    uint32_t common = UINT32_MAX;
    for (size_t y = 0; y < rows->height && common >> 24 == OPAQUE; y++) {
        const uint8_t *pixels = pixels_of(rows, y);
        for (size_t x = 0; x < rows->width; x++)
            common &= load_u32(pixels + 4 * x);
    }
    return common >> 24 == OPAQUE;
}

static bool are_close(const uint8_t *a, const uint8_t *b)
{
    enum { CLOSE = 48 };
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) < CLOSE;
}

/* Deflate finds colours that recur, which any filter would hide from it. So a filter pays only
 * where many colours are new and close to their neighbours, as in a photograph or a gradient. Pairs
 * of rows are sampled. */
static bool is_smooth(const struct rows *rows)
{
    enum { SLOT_BITS = 12, ROW_STEP = 16, FEWEST_SHADES = 256 };
    uint32_t seen[1 << SLOT_BITS] = {0};
    size_t changes = 0;
    size_t new_shades = 0;
    for (size_t y = 0; y < rows->height; y += y % 2 ? ROW_STEP - 1 : 1) {
        const uint8_t *pixel = pixels_of(rows, y) + 4;
        for (size_t x = 1; x < rows->width; x++, pixel += 4) {
            const uint32_t colour = load_u32(pixel);
            uint32_t *slot = &seen[colour * 0x9E3779B1U >> (32 - SLOT_BITS)];
            changes += colour != load_u32(pixel - 4);
            new_shades += (*slot != colour) & are_close(pixel, pixel - 4);
            *slot = colour;
        }
    }
    return new_shades >= FEWEST_SHADES && 4 * new_shades > changes;
}

static void drop_alpha(struct rows *rows)
{
    const struct rows wide = *rows;
    rows->stride = 1 + 3 * wide.width;
    for (size_t y = 0; y < wide.height; y++) {
        const uint8_t *in = pixels_of(&wide, y);
        uint8_t *out = pixels_of(rows, y);
        for (size_t x = 0; x < wide.width; x++)
            store_u32(out + 3 * x, load_u32(in + 4 * x));
    }
}

static uint8_t paeth_prediction(uint8_t left, uint8_t above, uint8_t corner)
{
    const int from_left = abs(above - corner);
    const int from_above = abs(left - corner);
    const int from_corner = abs(left + above - 2 * corner);
    const uint8_t other = from_above <= from_corner ? above : corner;
    return ((from_left <= from_above) & (from_left <= from_corner)) ? left : other;
}

static void filter_row(const uint8_t *restrict row, const uint8_t *restrict above, size_t length,
                       size_t channels, uint8_t *restrict out)
{
    for (size_t i = 0; i < channels; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = channels; i < length; i++)
        out[i] =
            (uint8_t)(row[i] - paeth_prediction(row[i - channels], above[i], above[i - channels]));
}

/* From the bottom, since each row needs the one above as it was. `spare` holds a row. */
static void filter_rows(const struct rows *rows, size_t channels, uint8_t *spare)
{
    const size_t length = rows->stride - 1;
    for (size_t y = rows->height - 1; y > 0; y--) {
        memcpy(spare, pixels_of(rows, y), length);
        filter_row(spare, pixels_of(rows, y - 1), length, channels, pixels_of(rows, y));
        rows->bytes[y * rows->stride] = FILTER_PAETH;
    }
}

uint32_t png_rows_append(struct buffer *out, const struct image *image)
{
    uint32_t channels = image_channels(image);
    struct rows rows = {NULL, image->width, image->height, 1 + (size_t)image->width * channels};
    rows.bytes = buffer_reserve(out, (rows.height + 1) * rows.stride);
    if (!rows.bytes)
        return channels;
    image_render(image, pixels_of(&rows, 0), rows.stride);
    const bool is_filtered = channels == 4 && is_smooth(&rows);
    if (channels == 4 && is_opaque(&rows)) {
        drop_alpha(&rows);
        channels = 3;
    }
    for (size_t y = 0; y < rows.height; y++)
        rows.bytes[y * rows.stride] = FILTER_NONE;
    if (is_filtered)
        filter_rows(&rows, channels, pixels_of(&rows, rows.height));
    out->size += rows.height * rows.stride;
    return channels;
}
