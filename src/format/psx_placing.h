/*
 * Turns addresses in video memory into pages and palettes of a bank. Where the bank was loaded is
 * unstated, and a wrong base gives plausible wrong colours, so an ambiguous one gives none.
 */
#ifndef FORMAT_PSX_PLACING_H
#define FORMAT_PSX_PLACING_H

#include "format/psx_materials.h"

/* Each array has an item for every material. */
struct mapped {
    struct records mappings, rectangle_records;
    const struct rectangles *rectangles;
    uint32_t *cluts, *pages, *palettes;
};

/* Subtracts the base from `pages`. */
bool place_pages(struct solver *solver, const struct bank *bank, struct mapped *mapped,
                 struct error *why);

bool place_palettes(struct solver *solver, const struct mapping_tables *tables,
                    const struct bank *bank, struct mapped *mapped, struct error *why);

#endif
