#include "format/pc_pages.h"

#include <stdio.h>

struct pc_pages *pc_pages_open(struct model_job *job)
{
    struct pc_pages *pages = ARENA_NEW(job->solver.scratch, struct pc_pages, 1);
    if (!bank_before(job->decode, false, &pages->bank, &pages->why))
        pages->bank = (struct bank){0};
    /* No reference says which bank a model uses. */
    report_layer(job->report, "texture", BASIS_ASSUMED);
    return pages;
}

/* A number past the nearest bank counts through all the banks of the block. */
static bool find_page(struct model_job *job, const struct pc_pages *pages, uint32_t page,
                      struct texture *texture)
{
    const bool is_near = page < pages->bank.page_count;
    struct bank bank = pages->bank;
    uint32_t rest = page;
    for (uint32_t i = 0; !is_near; i++) {
        struct error damage;
        if (!pages->bank.page_count || i == job->decode->block->count ||
            !bank_load(job->decode, i, &bank, &damage) || bank.is_psx)
            return false;
        solver_spend(&job->solver, 1 + bank.upload_count * bank.upload_count);
        if (rest < bank.page_count) {
            report_note(job->report,
                        "Page %u lies past the nearest bank, and is taken from sub-block %02u.",
                        page, i);
            break;
        }
        rest -= (uint32_t)bank.page_count;
    }
    if (!bank.pages[rest].width)
        return false;
    *texture = (struct texture){NULL, bank.pages[rest], image_alpha(&bank.pages[rest]),
                                bank.sub_block, rest};
    return true;
}

static uint32_t bind_page(struct model_job *job, const struct pc_pages *pages, uint32_t page,
                          bool *is_missing)
{
    char name[32];
    struct texture texture;
    *is_missing = !find_page(job, pages, page, &texture);
    if (*is_missing) {
        snprintf(name, sizeof name, "missing_page_%02u", page);
        return builder_material(
            &job->builder, (struct material){name, NO_INDEX, ALPHA_NONE, UNTEXTURED_GREY, true});
    }
    snprintf(name, sizeof name, "page_%02u.png", page);
    texture.name = name;
    const uint32_t index = builder_texture(&job->builder, texture);
    snprintf(name, sizeof name, "page_%02u", page);
    return builder_material(&job->builder,
                            (struct material){name, index, texture.alpha, {255, 255, 255}, true});
}

uint32_t pc_page_material(struct model_job *job, struct pc_pages *pages, uint32_t page,
                          size_t faces)
{
    page = (uint32_t)min_size(page, LIMIT_PICTURES - 1);
    if (!pages->known[page].is_bound)
        pages->known[page].material = bind_page(job, pages, page, &pages->known[page].is_missing);
    pages->known[page].is_bound = true;
    if (pages->known[page].is_missing) {
        if (!pages->why.cause)
            fail(&pages->why, CAUSE_MISSING,
                 "page %u is in no bank of this block; the game may supply it at run time", page);
        model_bare_faces(job, &pages->why, faces);
    }
    return pages->known[page].material;
}

uint32_t pc_unbound_material(struct model_job *job, const struct error *why, size_t faces)
{
    model_bare_faces(job, why, faces);
    return builder_material(
        &job->builder, (struct material){"unbound", NO_INDEX, ALPHA_NONE, UNTEXTURED_GREY, true});
}
