#include "repack/pictures/painting.h"

#include "repack/pictures/colours.h"

#include <png.h>
#include <stdlib.h>

struct reader {
    struct edit file;
    size_t at;
    struct error *error;
    bool has_alpha, lacked_memory;
};

static void read_bytes(png_structp png, png_bytep out, size_t length)
{
    struct reader *reader = png_get_io_ptr(png);
    if (!span_has(reader->file.bytes, reader->at, length))
        png_error(png, "it is cut short");
    memcpy(out, reader->file.bytes.data + reader->at, length);
    reader->at += length;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    struct reader *reader = png_get_mem_ptr(png);
    void *block = malloc(size);
    reader->lacked_memory |= !block;
    return block;
}

static void on_error(png_structp png, png_const_charp text)
{
    struct reader *reader = png_get_error_ptr(png);
    fail(reader->error, CAUSE_EDIT, "%s is a broken PNG: %s", reader->file.name, text);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp text)
{
    (void)png;
    (void)text;
}

/* No gamma is set and no profile is read, so samples come as they are in the file. */
static bool read_rows(png_structp png, png_infop info, const struct image *image, uint32_t *out)
{
    struct reader *reader = png_get_io_ptr(png);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* A damaged tRNS would otherwise be dropped, and the picture taken to have no alpha. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    if (width != image->width || height != image->height)
        return fail(reader->error, CAUSE_EDIT, "%s is %u by %u pixels, but must stay %u by %u",
                    reader->file.name, width, height, image->width, image->height);
    reader->has_alpha = png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA ||
                        png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, OPAQUE, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, (png_bytep)(out + y * width), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_rows(png_structp png, png_infop info, const struct image *image, uint32_t *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_rows(png, info, image, out);
}

static bool read_png(struct reader *reader, const struct image *image, uint32_t *out)
{
    const struct span bytes = reader->file.bytes;
    if (bytes.size < 8 || png_sig_cmp(bytes.data, 0, 8))
        return fail(reader->error, CAUSE_EDIT, "%s is %s; export it as a PNG", reader->file.name,
                    span_matches(bytes, 0, "\xFF\xD8\xFF", 3) ? "a JPEG" : "not a PNG");
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning,
                                               reader, allocate, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, reader, read_bytes);
    const bool done = info && try_rows(png, info, image, out);
    const bool lacked_memory = !info || reader->lacked_memory;
    png_destroy_read_struct(&png, &info, NULL);
    return lacked_memory ? fail_memory(reader->error) : done;
}

uint32_t *painting_render(struct arena *arena, const struct image *image)
{
    const size_t count = (size_t)image->width * image->height;
    const size_t channels = image_channels(image);
    uint32_t *colours = ARENA_NEW(arena, uint32_t, count);
    const uint8_t *bytes = (uint8_t *)colours;
    image_render(image, (uint8_t *)colours, channels * image->width);
    /* Backwards, since greys widen in place. */
    for (size_t i = count; channels == 1 && i-- > 0;)
        colours[i] = colour_pack(bytes[i], bytes[i], bytes[i], OPAQUE);
    for (size_t i = 0; channels == 4 && i < count; i++)
        colours[i] = le32toh(colours[i]);
    return colours;
}

bool painting_read(struct arena *arena, const struct image *image, struct edit file,
                   struct painting *painting, struct error *error)
{
    const size_t count = (size_t)image->width * image->height;
    struct reader reader = {.file = file, .error = error};
    uint32_t *wanted = ARENA_NEW(arena, uint32_t, count);
    if (!read_png(&reader, image, wanted))
        return false;
    uint32_t *served = painting_render(arena, image);
    for (size_t i = 0; i < count; i++) {
        const uint32_t painted = le32toh(wanted[i]);
        const uint32_t colour =
            reader.has_alpha ? painted : with_alpha(painted, alpha_of(served[i]));
        wanted[i] = looks_same(colour, served[i]) ? served[i] : colour;
    }
    *painting = (struct painting){file.name, image, count, served, wanted};
    return true;
}
