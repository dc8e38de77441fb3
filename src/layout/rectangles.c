#include "layout/rectangles.h"

enum { PAGE = 256, TEXELS_A_WORD = 4 };

static const double least_margin = 0.05;

static struct rectangle read_rectangle(struct span bytes, uint64_t at, uint32_t unit)
{
    return (struct rectangle){span_u16(bytes, at) * unit, span_u16(bytes, at + 2),
                              span_u16(bytes, at + 4) * unit, span_u16(bytes, at + 6)};
}

static bool is_usable(struct rectangle rectangle, uint32_t width, uint32_t height)
{
    return rectangle.width && rectangle.height && rectangle.width <= PAGE &&
           rectangle.height <= PAGE && rectangle.x < width && rectangle.y < height;
}

/* The area that the rectangles cover. A shifted reading covers little, or leaves the upload. */
static double score_rectangles(struct solver *solver, const struct records *records,
                               uint32_t offset, uint32_t unit, uint32_t width, uint32_t height)
{
    size_t present = 0;
    size_t usable = 0;
    double area = 0;
    double widths = 0;
    double heights = 0;
    for (size_t i = 0; i < records->count; i++) {
        const struct rectangle rectangle =
            read_rectangle(solver->bytes, (uint64_t)records->at[i] + offset, unit);
        present += records->at[i] != 0;
        if (!records->at[i] || !is_usable(rectangle, width, height))
            continue;
        usable++;
        area += (double)rectangle.width * rectangle.height;
        widths += rectangle.width;
        heights += rectangle.height;
    }
    solver_spend(solver, records->count);
    /* Narrow rectangles in texels fit as words too, but would then be far wider than high. */
    const bool stretched = unit != 1 && widths > 2 * heights;
    return mostly(usable, present) && !stretched ? area : 0;
}

bool rectangles_solve(struct solver *solver, const struct records *records, uint32_t width,
                      uint32_t height, struct rectangles *rectangles, struct error *why)
{
    struct ballot ballot = {0};
    uint32_t best_offset = 0;
    uint32_t best_unit = 0;
    for (uint32_t offset = 0; offset + 8 <= RECTANGLE_BYTES; offset += 2) {
        for (uint32_t unit = 1; unit <= TEXELS_A_WORD; unit *= TEXELS_A_WORD) {
            if (ballot_offer(&ballot,
                             score_rectangles(solver, records, offset, unit, width, height),
                             offset * 8 + unit)) {
                best_offset = offset;
                best_unit = unit;
            }
        }
    }
    if (!ballot_decide(&ballot, least_margin, "the texture rectangles", why))
        return false;
    *rectangles = (struct rectangles){ARENA_NEW(solver->scratch, struct rectangle, records->count),
                                      records->count, best_offset};
    for (size_t i = 0; i < records->count; i++) {
        const struct rectangle rectangle =
            read_rectangle(solver->bytes, (uint64_t)records->at[i] + best_offset, best_unit);
        if (records->at[i] && is_usable(rectangle, width, height))
            rectangles->items[i] = rectangle;
    }
    solver_found(solver, "rectangle", (struct field){.offset = (uint16_t)best_offset, .width = 2},
                 best_unit == 1 ? "in texels" : "in words", ballot_margin(&ballot));
    return true;
}

static bool overlap(struct rectangle a, struct rectangle b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* Rectangles that overlap are rarely on one page. Scores how far that beats a page drawn by lot. */
static double score_pages(struct solver *solver, const struct records *records,
                          const struct rectangles *rectangles, const uint32_t *pages,
                          uint32_t page_count, uint64_t *digest)
{
    size_t uses[UINT8_MAX + 1] = {0};
    size_t used = 0;
    uint32_t lowest = UINT8_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < rectangles->count; i++) {
        if (!rectangles->items[i].width)
            continue;
        uses[pages[i]]++;
        used++;
        lowest = pages[i] < lowest ? pages[i] : lowest;
        highest = pages[i] > highest ? pages[i] : highest;
    }
    if (lowest >= highest || highest - lowest >= page_count)
        return 0;
    size_t overlapping = 0;
    size_t on_one_page = 0;
    solver_spend(solver, rectangles->count * rectangles->count / 16);
    for (size_t i = 0; i < rectangles->count; i++) {
        *digest = digest_add(*digest, rectangles->items[i].width ? pages[i] - lowest : 0);
        for (size_t k = 0; k < i; k++) {
            const bool same_picture = records->at[i] == records->at[k] && pages[i] == pages[k];
            if (same_picture || !overlap(rectangles->items[i], rectangles->items[k]))
                continue;
            overlapping++;
            on_one_page += pages[i] == pages[k];
        }
    }
    double by_lot = 0;
    size_t distinct = 0;
    for (uint32_t page = lowest; page <= highest; page++) {
        by_lot += (double)overlapping * share(uses[page], used) * share(uses[page], used);
        distinct += uses[page] != 0;
    }
    const double avoided = on_one_page ? 1 - (double)on_one_page / by_lot : 1;
    return avoided >= 0.6 ? avoided * (1 + share(distinct, page_count)) : 0;
}

bool pages_solve(struct solver *solver, const struct records *records,
                 const struct rectangles *rectangles, const struct page_holder *holders,
                 size_t holder_count, uint32_t page_count, uint32_t *pages, struct error *why)
{
    struct ballot ballot = {0};
    struct field best = {.width = 1};
    const char *holder_name = NULL;
    uint32_t *tried = ARENA_NEW(solver->scratch, uint32_t, rectangles->count);
    for (const struct page_holder *holder = holders; holder < holders + holder_count; holder++) {
        for (uint32_t offset = holder->first; offset < holder->end; offset++) {
            if (holder->at == records->at && offset - rectangles->offset < 8)
                continue;
            uint64_t digest = 0;
            for (size_t i = 0; i < rectangles->count; i++)
                tried[i] = span_u8(solver->bytes, (uint64_t)holder->at[i] + offset);
            const double score =
                score_pages(solver, records, rectangles, tried, page_count, &digest);
            if (ballot_offer(&ballot, score, digest)) {
                memcpy(pages, tried, rectangles->count * sizeof *pages);
                best.offset = (uint16_t)offset;
                holder_name = holder->name;
            }
        }
    }
    if (!ballot_decide(&ballot, least_margin, "the texture page of a material", why))
        return false;
    solver_found(solver, "material.page", best, holder_name, ballot_margin(&ballot));
    return true;
}
