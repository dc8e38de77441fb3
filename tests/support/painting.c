#include "support/painting.h"

#include <png.h>

struct sheet sheet_at(const char *path)
{
    const struct picture picture = decode_png(read_at(path));
    const struct bytes copy = bytes_of(picture.pixels, 4 * (size_t)picture.width * picture.height);
    return (struct sheet){path, (int)picture.width, (int)picture.height, (void *)copy.data};
}

uint32_t *sheet_pixel(struct sheet sheet, int x, int y)
{
    return &sheet.pixels[y % sheet.height * sheet.width + x % sheet.width];
}

static void append(png_structp png, png_bytep data, size_t length)
{
    put_data(png_get_io_ptr(png), data, length);
}

static struct bytes index_colours(png_structp png, png_infop info, struct sheet sheet)
{
    uint32_t known[256];
    png_color colours[256];
    png_byte alphas[256];
    struct bytes indices = {0};
    int count = 0;
    for (int i = 0; i < sheet.width * sheet.height; i++) {
        const uint32_t pixel = sheet.pixels[i];
        int index = 0;
        while (index < count && known[index] != pixel)
            index++;
        assert_true(index < 256);
        count += index == count;
        known[index] = pixel;
        colours[index] = (png_color){pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255};
        alphas[index] = (png_byte)(pixel >> 24);
        put8(&indices, index);
    }
    png_set_PLTE(png, info, colours, count);
    png_set_tRNS(png, info, alphas, count, NULL);
    return indices;
}

static struct bytes samples_of(struct sheet sheet, struct png_form form)
{
    struct bytes samples = {0};
    for (int i = 0; i < 4 * sheet.width * sheet.height; i++) {
        const int channel = i % 4;
        const int needs = channel == 3 ? PNG_COLOR_MASK_ALPHA : PNG_COLOR_MASK_COLOR;
        const uint32_t value = sheet.pixels[i / 4] >> 8 * channel & 255;
        for (int bit = 0; (!channel || form.colour_type & needs) && bit < form.depth; bit += 8)
            put8(&samples, form.depth < 8 ? value >> (8 - form.depth) : value);
    }
    return samples;
}

struct edited_file sheet_saved_as(struct sheet sheet, struct png_form form)
{
    struct edited_file file = {.path = sheet.path};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file.bytes, append, NULL);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, info, (uint32_t)sheet.width, (uint32_t)sheet.height, form.depth,
                 form.colour_type, form.is_interlaced, 0, 0);
    png_set_gAMA(png, info, 1);
    const struct bytes samples = form.colour_type == PNG_COLOR_TYPE_PALETTE
                                     ? index_colours(png, info, sheet)
                                     : samples_of(sheet, form);
    png_write_info(png, info);
    png_set_packing(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t at = 0; at < samples.size; at += samples.size / (size_t)sheet.height)
            png_write_row(png, samples.data + at);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

struct edited_file sheet_saved(struct sheet sheet)
{
    return sheet_saved_as(sheet, (struct png_form){PNG_COLOR_TYPE_RGBA, 8, false});
}

void assert_sheet(struct sheet sheet)
{
    const struct sheet shown = sheet_at(sheet.path);
    for (int i = 0; i < sheet.width * sheet.height; i++)
        if (shown.pixels[i] != sheet.pixels[i])
            fail_msg("%s has %08X at %d, %d, not %08X", sheet.path, shown.pixels[i],
                     i % sheet.width, i / sheet.width, sheet.pixels[i]);
}
