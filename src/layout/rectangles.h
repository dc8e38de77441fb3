/* Where PlayStation materials keep their rectangle and their texture page. */
#ifndef LAYOUT_RECTANGLES_H
#define LAYOUT_RECTANGLES_H

#include "layout/uv.h"

enum { RECTANGLE_BYTES = 16 };

/* `records` has each material's rectangle record, or 0.
 * They must start within `width` by `height`. */
bool rectangles_solve(struct solver *solver, const struct records *records, uint32_t width,
                      uint32_t height, struct rectangles *rectangles, struct error *why);

/* The bytes of a record that might hold a page number. */
struct page_holder {
    const char *name;
    const uint32_t *at; /* for each material */
    uint32_t first, end;
};

/* Gives each material its page as stored, which may count from any base. */
bool pages_solve(struct solver *solver, const struct records *records,
                 const struct rectangles *rectangles, const struct page_holder *holders,
                 size_t holder_count, uint32_t page_count, uint32_t *pages, struct error *why);

#endif
