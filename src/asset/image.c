#include "asset/image.h"

#include "asset/nibbles.h"

static void read_palette(struct span palette, uint8_t stp_alpha, uint32_t *colours, size_t count)
{
    for (size_t i = 0; i < count; i++)
        colours[i] = psx_colour(span_u16(palette, 2 * i), stp_alpha);
}

uint8_t image_index_at(const struct image *page, uint32_t x, uint32_t y)
{
    return x < page->width && y < page->height ? nibble_at(page->pixels + y * page->stride, x) : 0;
}

uint32_t image_channels(const struct image *image)
{
    const bool indexed = image->format == PIXELS_INDEX4 || image->format == PIXELS_INDEX8;
    return indexed && !image->palette.size ? 1 : 4;
}

static void render_greys(const uint8_t *restrict in, size_t width, uint8_t *restrict out)
{
    for (size_t i = 0; i < width / 2; i++) {
        out[2 * i] = (uint8_t)((in[i] & 15) * GREY_STEP);
        out[2 * i + 1] = (uint8_t)((in[i] >> 4) * GREY_STEP);
    }
    if (width % 2)
        out[width - 1] = (uint8_t)(nibble_at(in, width - 1) * GREY_STEP);
}

static void render_row(const struct image *image, const uint32_t *colours,
                       const uint8_t *restrict in, uint8_t *restrict out)
{
    const size_t width = image->width;
    switch (image->format) {
    case PIXELS_RGBA8:
        memcpy(out, in, 4 * width);
        break;
    case PIXELS_RGB8:
        for (size_t x = 0; x < width; x++)
            store_u32(out + 4 * x, colour_pack(in[3 * x], in[3 * x + 1], in[3 * x + 2], OPAQUE));
        break;
    case PIXELS_PC16:
        for (size_t x = 0; x < width; x++)
            store_u32(out + 4 * x, pc_colour(load_u16(in + 2 * x)));
        break;
    case PIXELS_PSX16:
        for (size_t x = 0; x < width; x++)
            store_u32(out + 4 * x, psx_colour(load_u16(in + 2 * x), image->stp_alpha));
        break;
    case PIXELS_INDEX8:
        if (!image->palette.size)
            memcpy(out, in, width);
        else
            for (size_t x = 0; x < width; x++)
                store_u32(out + 4 * x, colours[in[x]]);
        break;
    default:
        if (image_channels(image) == 1)
            render_greys(in, width, out);
        else
            nibbles_colour(in, 0, width, colours, out);
        break;
    }
}

static uint32_t composite(uint32_t over, uint32_t under)
{
    const uint32_t top = over >> 24;
    const uint32_t bottom = (under >> 24) * (OPAQUE - top) / OPAQUE;
    if (top == 0 || bottom == 0)
        return top ? over : under;
    uint32_t colour = (top + bottom) << 24;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        const uint32_t sum = (over >> shift & 255) * top + (under >> shift & 255) * bottom;
        colour |= (sum + (top + bottom) / 2) / (top + bottom) << shift;
    }
    return colour;
}

/* How many of a tile's columns, from this one on, come before it wraps. */
static uint32_t run_length(const struct tile *tile, uint32_t column)
{
    return (uint32_t)min_size(tile->width - column, PAGE_SIDE - tile_wrap(tile->x, column));
}

/* Draws `count` texels of a tile, which do not wrap. */
static void draw_run(const struct tile *tile, const uint32_t colours[16], uint32_t column,
                     uint32_t row, uint32_t count, uint8_t *out)
{
    const struct image *page = tile->page;
    const uint32_t x = tile_wrap(tile->x, column);
    const uint32_t y = tile_wrap(tile->y, row);
    const size_t inside =
        x < page->width && y < page->height ? min_size(count, page->width - x) : 0;
    if (inside)
        nibbles_colour(page->pixels + y * page->stride, x, inside, colours, out);
    for (size_t i = inside; i < count; i++)
        store_u32(out + 4 * i, colours[0]);
    for (uint32_t i = 0; tile->upper_layer && i < count; i++, out += 4)
        store_u32(out,
                  composite(colours[image_index_at(tile->upper_layer, x + i, y)], load_u32(out)));
}

static void draw_in_place(const struct image *image, const struct tile *tile,
                          const uint32_t colours[16], uint8_t *out, size_t stride)
{
    for (uint32_t column = 0; column < tile->width; column += run_length(tile, column)) {
        const size_t x = tile_wrap(tile->x, column);
        for (uint32_t row = 0; x < image->width && row < tile->height; row++) {
            const size_t y = tile_wrap(tile->y, row);
            if (y < image->height)
                draw_run(tile, colours, column, row,
                         (uint32_t)min_size(run_length(tile, column), image->width - x),
                         out + y * stride + 4 * x);
        }
    }
}

static void draw_line(const struct tile *tile, const uint32_t colours[16], uint32_t row,
                      uint8_t *line)
{
    if (!tile->page)
        for (size_t column = 0; column < tile->width; column++)
            store_u32(line + 4 * column,
                      colour_pack(tile->swatch[0], tile->swatch[1], tile->swatch[2], OPAQUE));
    else
        for (uint32_t column = 0; column < tile->width; column += run_length(tile, column))
            draw_run(tile, colours, column, row, run_length(tile, column),
                     line + 4 * (size_t)column);
}

/* Padding repeats the edge, so that filtering never picks up a neighbour. */
static void draw_padded(const struct tile *tile, const uint32_t colours[16], uint8_t *out,
                        size_t stride)
{
    const size_t width = tile->width;
    uint8_t *const first =
        out + tile->atlas_y * stride + 4 * (size_t)(tile->atlas_x - TILE_PADDING);
    uint8_t *const last = first + (tile->height - 1) * stride;
    for (uint32_t row = 0; row < tile->height; row++) {
        uint8_t *line = first + row * stride + 4 * (size_t)TILE_PADDING;
        draw_line(tile, colours, row, line);
        for (size_t step = 1; step <= TILE_PADDING; step++) {
            memcpy(line - 4 * step, line, 4);
            memcpy(line + 4 * (width - 1 + step), line + 4 * (width - 1), 4);
        }
    }
    const size_t padded_row = 4 * (width + 2 * (size_t)TILE_PADDING);
    for (size_t step = 1; step <= TILE_PADDING; step++) {
        memcpy(first - step * stride, first, padded_row);
        memcpy(last + step * stride, last, padded_row);
    }
}

void image_render(const struct image *image, uint8_t *out, size_t stride)
{
    uint32_t colours[256];
    if (image->format == PIXELS_PAGE) /* the grey under its tiles */
        for (uint32_t i = 0; i < 16; i++)
            colours[i] = colour_pack(i * GREY_STEP, i * GREY_STEP, i * GREY_STEP, OPAQUE);
    else if (image->palette.size)
        read_palette(image->palette, image->stp_alpha, colours, COUNT_OF(colours));
    for (size_t y = 0; y < image->height; y++)
        if (image->format == PIXELS_ATLAS)
            memset(out + y * stride, 0, 4 * (size_t)image->width);
        else
            render_row(image, colours, image->pixels + y * image->stride, out + y * stride);
    /* Backwards, so that where tiles of a page overlap, the first one shows. */
    for (size_t i = image->tile_count; i-- > 0;) {
        const struct tile *tile = &image->tiles[i];
        if (tile->page)
            read_palette(tile->palette, tile->page->stp_alpha, colours, 16);
        if (image->format == PIXELS_PAGE)
            draw_in_place(image, tile, colours, out, stride);
        else
            draw_padded(tile, colours, out, stride);
    }
}

static uint8_t mark_of_alpha(uint8_t alpha)
{
    return (uint8_t)(2 * (alpha != OPAQUE) - (alpha == 0));
}

/* Four marks, from a byte each to two bits each. */
static uint64_t squeeze_marks(uint32_t bytes)
{
    return bytes * 0x01041040U >> 24;
}

/* Adds `count` marks, up to PAGE_SIDE, from column `x` on. A byte for each mark comes first, since
 * the compiler can do those many at a time. */
static void mark_run(const uint8_t *texels, bool is_16_bit, size_t count, uint64_t *row, size_t x)
{
    const size_t shift = 2 * (x % MARKS_A_WORD);
    uint8_t marks[PAGE_SIDE + MARKS_A_WORD];
    uint8_t any = 0;
    if (is_16_bit)
        for (size_t i = 0; i < count; i++)
            any |= marks[i] = load_u16(texels + 2 * i) < STP_BIT;
    else
        for (size_t i = 0; i < count; i++)
            any |= marks[i] = mark_of_alpha((uint8_t)(load_u32(texels + 4 * i) >> 24));
    memset(marks + count, 0, MARKS_A_WORD);
    for (size_t first = 0; any && first < count; first += MARKS_A_WORD) {
        uint64_t *const words = row + (x + first) / MARKS_A_WORD;
        uint64_t word = 0;
        for (size_t i = 0; i < MARKS_A_WORD; i += 4)
            word |= squeeze_marks(load_u32(marks + first + i)) << 2 * i;
        words[0] |= word << shift;
        if (shift && word >> (64 - shift))
            words[1] |= word >> (64 - shift);
    }
}

static void mark_pc_row(const struct image *image, const uint8_t *in, uint64_t *row)
{
    const bool is_16_bit = image->format != PIXELS_RGBA8;
    for (size_t x = 0; x < image->width; x += PAGE_SIDE)
        mark_run(in + x * (is_16_bit ? 2 : 4), is_16_bit, min_size(PAGE_SIDE, image->width - x),
                 row, x);
}

static void mark_tile(const struct tile *tile, uint64_t *rows, size_t stride)
{
    uint32_t colours[16];
    uint64_t possible = 0;
    read_palette(tile->palette, tile->page->stp_alpha, colours, COUNT_OF(colours));
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        possible |= mark_of_alpha((uint8_t)(colours[i] >> 24));
    for (uint32_t y = 0; possible && y < tile->height; y++) {
        uint64_t *row = rows + (tile->atlas_y + y) * stride;
        for (uint32_t column = 0; column < tile->width; column += run_length(tile, column)) {
            uint8_t texels[4 * PAGE_SIDE];
            const uint32_t count = run_length(tile, column);
            draw_run(tile, colours, column, y, count, texels);
            mark_run(texels, false, count, row, tile->atlas_x + column);
        }
    }
}

uint64_t image_mark_alpha(const struct image *image, uint64_t *rows, size_t stride)
{
    uint64_t all = 0;
    for (size_t i = 0; i < image->tile_count; i++)
        if (image->tiles[i].page)
            mark_tile(&image->tiles[i], rows, stride);
    for (size_t y = 0; image->format != PIXELS_ATLAS && y < image->height; y++)
        mark_pc_row(image, image->pixels + y * image->stride, rows + y * stride);
    for (size_t i = 0; i < stride * image->height; i++)
        all |= rows[i];
    return all;
}
