#include "model/solve/sample.h"

#include "model/materials.h"
#include "model/read/banks.h"

enum { PAGE_WORDS = 64 };

static bool is_blank(const uint8_t *pixels, size_t length, size_t rows, size_t stride)
{
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < length; x++)
            if (pixels[y * stride + x])
                return false;
    return true;
}

static struct extent extent_of(size_t size, const struct upload *upload, uint32_t position)
{
    return (struct extent){(uint32_t)size, upload->has_position ? position : UINT32_MAX};
}

struct bank_facts bank_facts_of(struct arena *arena, const struct bank *bank)
{
    const struct upload *indices = bank_first(bank, UPLOAD_INDICES);
    const struct upload *palettes = bank_first(bank, UPLOAD_PALETTES);
    if (!indices || !palettes)
        return (struct bank_facts){.pages.size = bank->is_psx ? 0 : (uint32_t)bank->page_count};
    const uint32_t across = bank_palettes_across(bank);
    bool *blank_pages = ARENA_NEW(arena, bool, bank->page_count);
    bool *blank_palettes = ARENA_NEW(arena, bool, palettes->image.height);
    for (size_t i = 0; i < bank->page_count; i++)
        blank_pages[i] = is_blank(bank->pages[i].pixels, bank->pages[i].width / 2,
                                  bank->pages[i].height, bank->pages[i].stride);
    for (size_t i = 0; i < palettes->image.height; i++)
        blank_palettes[i] = is_blank(bank_palette(bank, i).data, PALETTE_BYTES, 1, 0);
    return (struct bank_facts){
        .width = indices->image.width,
        .height = indices->image.height,
        .pages = extent_of(bank->page_count, indices, indices->video_x / PAGE_WORDS),
        .palette_columns = extent_of(across, palettes, palettes->video_x / PALETTE_WORDS),
        .palette_rows = extent_of(palettes->image.height / across, palettes, palettes->video_y),
        .blank_pages = blank_pages,
        .blank_palettes = blank_palettes,
    };
}
