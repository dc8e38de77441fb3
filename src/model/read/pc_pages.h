/* Binds the page numbers of a PC model to the banks of its block. */
#ifndef MODEL_READ_PC_PAGES_H
#define MODEL_READ_PC_PAGES_H

#include "base/limits.h"
#include "model/read/reading.h"

struct pc_pages {
    struct bank *banks; /* of the whole block, once a page lies past the nearest */
    size_t bank_count;
    bool has_all_banks;
    struct {
        uint32_t material;
        bool is_bound, is_missing;
    } known[LIMIT_PICTURES];
};

struct pc_pages *pc_pages_open(struct reading *reading);

/* The material for `faces` faces of this page. With no such page they
 * keep their UVs, untextured. */
uint32_t pc_page_material(struct reading *reading, struct pc_pages *pages, uint32_t page,
                          size_t faces);

/* For faces whose page is unknown. */
uint32_t pc_unbound_material(struct reading *reading, const struct error *why, size_t faces);

#endif
