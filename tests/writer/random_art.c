/* Seeded pages, palettes and materials. */
#include "writer/designer.h"

#include <string.h>

enum { SLOT_WIDTH = 64, SLOT_HEIGHT = 32, SLOTS_ACROSS = 4, SLOTS = 24 };

static void add_materials(struct art *art, enum model_kind kind, struct rng *rng, uint64_t rough,
                          int a_page)
{
    const bool skips_edges = rough & ROUGH_UNUSED_EDGES && !is_car(kind) && !is_pc(kind);
    for (int page = skips_edges; page < art->page_count; page++) {
        int slots[SLOTS];
        for (int i = 0; i < SLOTS; i++)
            slots[i] = i;
        rng_shuffle(rng, slots, SLOTS);
        for (int i = 0; i < a_page; i++) {
            struct material_design *material = &art->materials[art->material_count];
            *material = (struct material_design){slots[i] % SLOTS_ACROSS * SLOT_WIDTH,
                                                 slots[i] / SLOTS_ACROSS * SLOT_HEIGHT,
                                                 8 * rng_range(rng, 3, 8),
                                                 8 * rng_range(rng, 2, 4),
                                                 page,
                                                 0};
            const bool repeats = rough & ROUGH_COPIED_RECTANGLES
                                     ? i % 3 != 0
                                     : rough & ROUGH_SHARED_RECTANGLES && i % 3 == 2;
            if (repeats && !is_pc(kind))
                *material = material[-1];
            else if (rough & ROUGH_WRAPPING && kind == VR2_TRACK && i == 0)
                *material = (struct material_design){232, 236, 48, 32, page, 0};
            material->palette = art->material_count++ * 7 % (art->palette_count - 4 * skips_edges);
        }
        for (int y = 0; y < SIDE; y += 2)
            for (int x = 0; x < SIDE; x += 2)
                for (int i = 0, index = rng_range(rng, 0, 15); i < 4; i++)
                    art->pages[page][y + i / 2][x + i % 2] = (uint8_t)index;
    }
    if (skips_edges)
        memset(art->palettes[art->palette_count - 4], 0, 4 * sizeof art->palettes[0]);
}

struct art *art_random(enum model_kind kind, struct rng *rng, uint64_t rough, int detail)
{
    const int psx_pages = is_car(kind) ? 1 : detail ? 8 : 4;
    struct art *art = art_new(!is_pc(kind)                 ? psx_pages
                              : kind == PC_TRACK && detail ? MOST_PAGES
                                                           : 4);
    const bool has_layers = rough & ROUGH_TWO_LAYERS && kind == VR2_CAR;
    art->palette_count = is_car(kind) ? 12 : 20;
    for (int i = 0; i < art->palette_count; i++)
        for (int k = i % 2 && !has_layers ? 0 : 1; k < 16; k++)
            art->palettes[i][k] =
                (uint16_t)rng_range(rng, 1, has_layers || i % 3 ? 0x7FFF : 0xFFFF);
    add_materials(art, kind, rng, rough, is_pc(kind) && !detail ? 4 : DETAILED_MATERIALS_A_PAGE);
    if (has_layers) {
        art->upper_layer = NEW(page_indices, 1);
        for (int i = 0; i < SIDE * SIDE / 3; i++)
            art->upper_layer[0][rng_range(rng, 0, SIDE - 1)][rng_range(rng, 0, SIDE - 1)] =
                (uint8_t)rng_range(rng, 1, 15);
    }
    return art;
}
