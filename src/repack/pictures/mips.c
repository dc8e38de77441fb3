#include "repack/pictures/mips.h"

#include "repack/pictures/colours.h"

static bool has_changed(const struct canvas *canvas, const struct image *image)
{
    return memcmp(image->pixels, canvas->out + canvas_cell(canvas, image->pixels) / 2,
                  image->stride * image->height) != 0;
}

/* Weighted by alpha, so that the colour under clear texels does not bleed into what shows. */
static uint32_t filter(const struct image *page, const uint32_t *colours, const struct image *mip,
                       size_t x, size_t y)
{
    struct colour_sum shown = {0};
    struct colour_sum all = {0};
    const size_t left = x * page->width / mip->width;
    const size_t right = (x + 1) * page->width / mip->width;
    const size_t bottom = (y + 1) * page->height / mip->height;
    for (size_t row = y * page->height / mip->height; row < bottom; row++) {
        for (size_t column = left; column < right; column++) {
            const uint32_t colour = colours[row * page->width + column];
            colour_add(&shown, colour, alpha_of(colour));
            colour_add(&all, colour, 1);
        }
    }
    return colour_mean(shown.weight ? &shown : &all,
                       (uint32_t)((shown.weight + all.weight / 2) / max_size(all.weight, 1)));
}

void mips_rebuild(struct canvas *canvas)
{
    const struct asset *bank = canvas->own;
    const struct image *page = NULL;
    const uint32_t *colours = NULL;
    for (size_t i = 0; i < bank->picture_count; i++) {
        const struct image *image = &bank->pictures[i].image;
        if (bank->pictures[i].role != PICTURE_MIP) {
            page = image;
            colours = NULL;
            continue;
        }
        if (!page || !has_changed(canvas, page) || has_changed(canvas, image))
            continue;
        const struct image view = canvas_view(canvas, page);
        colours = colours ? colours : painting_render(canvas->arena, &view);
        for (size_t y = 0; y < image->height; y++)
            for (size_t x = 0; x < image->width; x++)
                cell_store(canvas->out, canvas_cell_at(canvas, image, x, y), cell_bits(image),
                           cell_value(image, filter(page, colours, image, x, y), 0));
    }
}
