#include "model/read/tiles.h"

#include "model/materials.h"
#include "model/read/banks.h"
#include "model/read/gaps.h"

static bool names_pages(const struct survey *survey, const struct bank *bank)
{
    return survey->format->is_track && bank->page_count > 1;
}

static uint32_t page_of(struct survey *survey, const struct bank *bank,
                        const struct mapping *mapping)
{
    if (!names_pages(survey, bank))
        return mapping->rectangle.x / PAGE_SIDE;
    return page_read(survey, mapping) - place_of(survey->layout, FIRST_PAGE)->value;
}

/* V-Rally 2 goes by the CLUT's place in its table, and NFS5 by its address in video memory. */
static struct span palette_of(struct survey *survey, const struct bank *bank,
                              const struct mapping *mapping)
{
    const struct layout *layout = survey->layout;
    if (survey->format->game == VR2_PSX) {
        const uint32_t offset = mapping->clut_at - field_value(survey, ROOT_CLUTS, 0);
        return offset % CLUT_BYTES ? (struct span){0} : bank_palette(bank, offset / CLUT_BYTES);
    }
    const uint32_t across = bank_palettes_across(bank);
    const uint32_t column =
        clut_column(survey->bytes, mapping->clut_at) - place_of(layout, PALETTE_COLUMN)->value;
    const uint64_t row =
        clut_row(survey->bytes, mapping->clut_at) - place_of(layout, PALETTE_ROW)->value;
    return column < across ? bank_palette(bank, row * across + column) : (struct span){0};
}

static bool can_bind(const struct survey *survey, const struct bank *bank, struct error *why)
{
    const struct layout *layout = survey->layout;
    if (survey->gaps[PART_MATERIALS].field)
        return gap_explain(layout, survey->gaps[PART_MATERIALS], why);
    if (!bank_first(bank, UPLOAD_INDICES) || !bank_first(bank, UPLOAD_PALETTES))
        return fail(why, CAUSE_MISSING, "their bank lacks an image or its palettes");
    return fields_are_known(layout, RECTANGLE, RECTANGLE, why) &&
           fields_are_known(layout, ROOT_CLUTS, ROOT_CLUTS, why) &&
           (!names_pages(survey, bank) ||
            (fields_are_known(layout, MATERIAL_PAGE, MATERIAL_PAGE, why) &&
             fields_are_known(layout, FIRST_PAGE, FIRST_PAGE, why))) &&
           fields_are_known(layout, PALETTE_COLUMN, PALETTE_ROW, why);
}

struct tile tile_of_mapping(struct survey *survey, const struct bank *bank,
                            const struct mapping *mapping)
{
    const struct rectangle rectangle = mapping->rectangle;
    if (!rectangle.width)
        return (struct tile){0};
    const size_t layered = survey->format->is_track ? 0 : bank_layered_pages(bank);
    const struct span palette = palette_of(survey, bank, mapping);
    const uint32_t page = page_of(survey, bank, mapping);
    if (!palette.size || page >= (layered ? layered : bank->page_count))
        return (struct tile){0};
    return (struct tile){
        .page = &bank->pages[page],
        .upper_layer = layered ? &bank->pages[layered + page] : NULL,
        .palette = palette,
        .x = (int32_t)(rectangle.x % PAGE_SIDE),
        .y = (int32_t)rectangle.y,
        .width = rectangle.width,
        .height = rectangle.height,
    };
}

const struct tile *tiles_read(struct survey *survey, const struct bank *bank, struct error *why)
{
    if (!can_bind(survey, bank, why))
        return NULL;
    struct tile *tiles = ARENA_NEW(survey->arena, struct tile, survey->mapping_records.count);
    for (size_t i = 0; i < survey->mapping_records.count; i++)
        tiles[i] = tile_of_mapping(survey, bank, &survey->mappings[i]);
    fail(why, CAUSE_MALFORMED, "their material does not exist, or lies outside the bank");
    return tiles;
}
