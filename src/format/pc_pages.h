/* Binds the page numbers of a PC model to the banks of its block. */
#ifndef FORMAT_PC_PAGES_H
#define FORMAT_PC_PAGES_H

#include "base/limits.h"
#include "format/models.h"

struct pc_pages {
    struct bank bank; /* the nearest before the model; with no pages if there is none */
    struct error why;
    struct {
        uint32_t material;
        bool is_bound, is_missing;
    } known[LIMIT_PICTURES];
};

struct pc_pages *pc_pages_open(struct model_job *job);

/* The material for `faces` faces of this page. With no such page they keep their UVs,
 * untextured. */
uint32_t pc_page_material(struct model_job *job, struct pc_pages *pages, uint32_t page,
                          size_t faces);

/* For faces whose page is unknown. */
uint32_t pc_unbound_material(struct model_job *job, const struct error *why, size_t faces);

#endif
