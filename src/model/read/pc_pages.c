#include "model/read/pc_pages.h"

#include "model/read/banks.h"

#include <stdio.h>

struct pc_pages *pc_pages_open(struct reading *reading)
{
    struct pc_pages *pages = ARENA_NEW(reading->survey->arena, struct pc_pages, 1);
    /* No reference says which bank a model uses. */
    report_layer(reading->report, "texture", BASIS_ASSUMED);
    return pages;
}

/* Stops at a bank that cannot be read, since the numbers after it would be a guess. */
static void load_all_banks(struct reading *reading, struct pc_pages *pages)
{
    struct error damage;
    struct bank bank;
    pages->has_all_banks = true;
    for (uint32_t i = 0; i < reading->decode->block->count &&
                         bank_load(reading->decode, i, &bank, &damage) && !bank.is_psx;
         i++)
        *ARENA_PUSH(reading->survey->arena, pages->banks, pages->bank_count) = bank;
}

/* A number past the nearest bank counts through all the banks of the block. */
static bool find_page(struct reading *reading, struct pc_pages *pages, uint32_t page,
                      struct texture *texture)
{
    const struct bank *bank = &reading->bank;
    uint32_t rest = page;
    if (bank->page_count && page >= bank->page_count) {
        if (!pages->has_all_banks)
            load_all_banks(reading, pages);
        size_t i = 0;
        for (; i < pages->bank_count && rest >= pages->banks[i].page_count; i++)
            rest -= (uint32_t)pages->banks[i].page_count;
        if (i == pages->bank_count)
            return false;
        bank = &pages->banks[i];
        report_note(reading->report,
                    "Page %u lies past the nearest bank, and is taken from sub-block %02u.", page,
                    bank->sub_block);
    }
    if (rest >= bank->page_count || !bank->pages[rest].width)
        return false;
    *texture = (struct texture){NULL, bank->pages[rest], bank->sub_block, rest};
    return true;
}

static uint32_t bind_page(struct reading *reading, struct pc_pages *pages, uint32_t page,
                          bool *is_missing)
{
    char name[32];
    struct texture texture;
    *is_missing = !find_page(reading, pages, page, &texture);
    if (*is_missing) {
        snprintf(name, sizeof name, "missing_page_%02u", page);
        return builder_material(
            &reading->builder,
            (struct material){name, NO_INDEX, ALPHA_NONE, UNTEXTURED_GREY, .has_uv = true});
    }
    snprintf(name, sizeof name, "page_%02u.png", page);
    texture.name = name;
    const uint32_t index = builder_texture(&reading->builder, texture);
    snprintf(name, sizeof name, "page_%02u", page);
    return builder_material(
        &reading->builder,
        (struct material){name, index, ALPHA_NONE, {255, 255, 255}, .has_uv = true});
}

uint32_t pc_page_material(struct reading *reading, struct pc_pages *pages, uint32_t page,
                          size_t faces)
{
    page = (uint32_t)min_size(page, LIMIT_PICTURES - 1);
    if (!pages->known[page].is_bound)
        pages->known[page].material =
            bind_page(reading, pages, page, &pages->known[page].is_missing);
    pages->known[page].is_bound = true;
    if (pages->known[page].is_missing) {
        struct error why;
        fail(&why, CAUSE_MISSING,
             "page %u is in no bank of this block; the game may supply it at run time", page);
        reading_bare_faces(reading, &why, faces);
    }
    return pages->known[page].material;
}

uint32_t pc_unbound_material(struct reading *reading, const struct error *why, size_t faces)
{
    reading_bare_faces(reading, why, faces);
    return builder_material(&reading->builder, (struct material){"unbound", NO_INDEX, ALPHA_NONE,
                                                                 UNTEXTURED_GREY, .has_uv = true});
}
