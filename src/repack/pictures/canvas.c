#include "repack/pictures/canvas.h"

#include "repack/pictures/colours.h"

uint32_t canvas_cell(const struct canvas *canvas, const uint8_t *stored)
{
    return 2 * (uint32_t)(stored - canvas->stored.data);
}

uint32_t cell_bits(const struct image *image)
{
    static const uint8_t bits[] = {
        [PIXELS_RGBA8] = 32, [PIXELS_RGB8] = 24,  [PIXELS_PC16] = 16, [PIXELS_PSX16] = 16,
        [PIXELS_INDEX4] = 4, [PIXELS_INDEX8] = 8, [PIXELS_PAGE] = 4,  [PIXELS_ATLAS] = 4};
    return bits[image->format];
}

uint32_t canvas_cell_at(const struct canvas *canvas, const struct image *image, size_t x, size_t y)
{
    if (x >= image->width || y >= image->height)
        return NO_CELL;
    return canvas_cell(canvas, image->pixels + y * image->stride) +
           (uint32_t)x * (cell_bits(image) / 4);
}

uint32_t cell_load(const uint8_t *bytes, uint32_t cell, uint32_t bits)
{
    if (bits == 4)
        return bytes[cell / 2] >> cell % 2 * 4 & 15;
    uint32_t value = 0;
    for (uint32_t i = 0; i < bits / 8; i++)
        value |= (uint32_t)bytes[cell / 2 + i] << 8 * i;
    return value;
}

void cell_store(uint8_t *bytes, uint32_t cell, uint32_t bits, uint32_t value)
{
    uint8_t *at = bytes + cell / 2;
    if (bits == 4)
        *at = (uint8_t)(cell % 2 ? (*at & 15U) | value << 4 : (*at & 0xF0U) | value);
    for (uint32_t i = 0; i < bits / 8; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

uint32_t cell_value(const struct image *image, uint32_t colour, uint32_t old)
{
    if (image->format == PIXELS_RGBA8)
        return colour;
    if (image->format == PIXELS_PC16)
        return pc_word(colour);
    if (image->format == PIXELS_PSX16)
        return psx_word(colour, image->stp_alpha, (uint16_t)old);
    /* The rest have no alpha, and the colour of an erased pixel means nothing. */
    if (!alpha_of(colour))
        return old;
    if (image->format == PIXELS_RGB8)
        return with_alpha(colour, 0);
    const uint32_t grey =
        (channel_of(colour, 0) + channel_of(colour, 1) + channel_of(colour, 2) + 1) / 3;
    return image->format == PIXELS_INDEX8 ? grey : (grey + GREY_STEP / 2) / GREY_STEP;
}

bool canvas_disagree(const struct canvas *canvas, size_t first, size_t second)
{
    return fail(canvas->error, CAUSE_EDIT,
                "%s and %s disagree: they give the same pixels different colours; remove one",
                canvas->paintings[min_size(first, second)].name,
                canvas->paintings[max_size(first, second)].name);
}

bool canvas_set(struct canvas *canvas, size_t painting, size_t pixel)
{
    const struct image *image = canvas->paintings[painting].image;
    const uint32_t colour = canvas->paintings[painting].wanted[pixel];
    const uint32_t bits = cell_bits(image);
    const uint32_t cell = canvas_cell_at(canvas, image, pixel % image->width, pixel / image->width);
    const uint32_t old = cell_load(canvas->stored.data, cell, bits);
    const uint32_t value = cell_value(image, colour, old);
    if (value == old)
        return true;
    if (canvas->setters[cell]) {
        /* Both may have erased a PC pixel, and left different colours under it. */
        const uint32_t set = cell_load(canvas->out, cell, bits);
        const bool has_alpha = image->format == PIXELS_RGBA8 || image->format == PIXELS_PC16;
        const uint32_t alpha_shift = image->format == PIXELS_RGBA8 ? 24 : 15;
        return set == value || (has_alpha && !((set | value) >> alpha_shift)) ||
               canvas_disagree(canvas, canvas->setters[cell] - 1U, painting);
    }
    cell_store(canvas->out, cell, bits, value);
    canvas->setters[cell] = (uint16_t)(painting + 1);
    return true;
}

static const uint8_t *moved(const struct canvas *canvas, const uint8_t *stored)
{
    return stored ? canvas->out + canvas_cell(canvas, stored) / 2 : NULL;
}

static const struct image *moved_page(const struct canvas *canvas, const struct image *page)
{
    if (!page)
        return NULL;
    struct image *copy = ARENA_NEW(canvas->arena, struct image, 1);
    *copy = *page;
    copy->pixels = moved(canvas, page->pixels);
    return copy;
}

struct image canvas_view(const struct canvas *canvas, const struct image *image)
{
    struct tile *tiles = ARENA_NEW(canvas->arena, struct tile, image->tile_count);
    for (size_t i = 0; i < image->tile_count; i++) {
        tiles[i] = image->tiles[i];
        tiles[i].page = moved_page(canvas, tiles[i].page);
        tiles[i].upper_layer = moved_page(canvas, tiles[i].upper_layer);
        tiles[i].palette.data = moved(canvas, tiles[i].palette.data);
    }
    struct image view = *image;
    view.pixels = moved(canvas, image->pixels);
    view.palette.data = moved(canvas, image->palette.data);
    view.tiles = tiles;
    return view;
}
