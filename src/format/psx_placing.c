#include "format/psx_placing.h"

enum { CLUT_X = 0, CLUT_Y = 2, PALETTE_WORDS = 16, PAGE_WORDS = 64, PALETTES_A_ROW = 4 };

/* The bases at which everything that is used falls inside the upload. */
struct bases {
    uint32_t first, last;
};

struct range {
    uint32_t lowest, highest;
};

static void range_include(struct range *range, uint32_t value)
{
    range->lowest = value < range->lowest ? value : range->lowest;
    range->highest = value > range->highest ? value : range->highest;
}

/* Where the upload gives a position, and all fits there, that is the base. */
static struct bases possible_bases(struct range used, uint32_t extent, const struct upload *upload,
                                   uint32_t position)
{
    const struct bases bases = {used.highest >= extent ? used.highest - extent + 1 : 0,
                                used.lowest};
    const bool is_given = upload->has_position && position >= bases.first && position <= bases.last;
    return is_given ? (struct bases){position, position} : bases;
}

static bool rectangle_is_blank(const struct image *page, struct rectangle rectangle)
{
    for (uint32_t y = 0; y < rectangle.height; y += 2)
        for (uint32_t x = 0; x < rectangle.width; x += 3)
            if (image_index_at(page, (rectangle.x + x) % PAGE_SIDE, rectangle.y + y))
                return false;
    return true;
}

static bool uses_blank_pixels(struct solver *solver, const struct bank *bank,
                              const struct mapped *mapped, uint32_t base)
{
    for (size_t i = 0; i < mapped->rectangles->count; i++) {
        const struct rectangle rectangle = mapped->rectangles->items[i];
        solver_spend(solver, rectangle.width * rectangle.height / 64);
        if (rectangle.width && rectangle_is_blank(&bank->pages[mapped->pages[i] - base], rectangle))
            return true;
    }
    return false;
}

bool place_pages(struct solver *solver, const struct bank *bank, struct mapped *mapped,
                 struct error *why)
{
    const struct upload *upload = bank_first(bank, UPLOAD_INDICES);
    struct range used = {UINT32_MAX, 0};
    for (size_t i = 0; i < mapped->rectangles->count; i++)
        if (mapped->rectangles->items[i].width)
            range_include(&used, mapped->pages[i]);
    const struct bases bases =
        possible_bases(used, (uint32_t)bank->page_count, upload, upload->video_x / PAGE_WORDS);
    struct ballot ballot = {0};
    uint32_t best = 0;
    for (uint32_t base = bases.first; base <= bases.last; base++)
        if (ballot_offer(
                &ballot,
                bases.first == bases.last || !uses_blank_pixels(solver, bank, mapped, base), base))
            best = base;
    if (!ballot_decide(&ballot, 0, "the number of the bank's first page", why))
        return false;
    for (size_t i = 0; i < mapped->rectangles->count; i++)
        mapped->pages[i] -= best;
    report_count(solver->report, "page_base", best);
    return true;
}

static void number_palettes(struct solver *solver, struct mapped *mapped, uint32_t across,
                            uint32_t column, uint32_t row)
{
    solver_spend(solver, mapped->rectangles->count);
    for (size_t i = 0; i < mapped->rectangles->count; i++)
        mapped->palettes[i] = (span_u16(solver->bytes, mapped->cluts[i] + CLUT_Y) - row) * across +
                              span_u16(solver->bytes, mapped->cluts[i] + CLUT_X) / PALETTE_WORDS -
                              column;
}

static bool uses_blank_palette(const struct bank *bank, const struct mapped *mapped)
{
    static const uint8_t blank[PALETTE_BYTES];
    for (size_t i = 0; i < mapped->rectangles->count; i++)
        if (mapped->rectangles->items[i].width &&
            span_matches(bank_palette(bank, mapped->palettes[i]), 0, blank, sizeof blank))
            return true;
    return false;
}

static bool find_palette_base(struct solver *solver, const struct mapping_tables *tables,
                              const struct bank *bank, struct mapped *mapped, struct error *why)
{
    const struct upload *upload = bank_first(bank, UPLOAD_PALETTES);
    const uint32_t across = (uint32_t)max_size(upload->words / PALETTE_WORDS, 1);
    /* The whole CLUT table counts, since it may reach rows that no mapping's first frame does. */
    struct range columns = {UINT32_MAX, 0};
    struct range rows = {UINT32_MAX, 0};
    if (!span_holds(solver->bytes, tables->cluts.at, tables->cluts.count, CLUT_BYTES))
        return fail(why, CAUSE_MALFORMED, "the table of palettes lies outside the resource");
    solver_spend(solver, tables->cluts.count);
    for (uint32_t i = 0; i < tables->cluts.count; i++) {
        range_include(&columns,
                      span_u16(solver->bytes, tables->cluts.at + i * CLUT_BYTES + CLUT_X) /
                          PALETTE_WORDS);
        range_include(&rows, span_u16(solver->bytes, tables->cluts.at + i * CLUT_BYTES + CLUT_Y));
    }
    const struct bases lefts =
        possible_bases(columns, across, upload, upload->video_x / PALETTE_WORDS);
    const struct bases tops =
        possible_bases(rows, upload->image.height / across, upload, upload->video_y);
    const bool is_forced = lefts.first == lefts.last && tops.first == tops.last;
    struct ballot ballot = {0};
    uint32_t best_left = 0;
    uint32_t best_top = 0;
    for (uint32_t top = tops.first; top <= tops.last; top++) {
        for (uint32_t left = lefts.first; left <= lefts.last; left++) {
            number_palettes(solver, mapped, across, left, top);
            if (ballot_offer(&ballot, is_forced || !uses_blank_palette(bank, mapped),
                             top << 16 | left)) {
                best_left = left;
                best_top = top;
            }
        }
    }
    if (!ballot_decide(&ballot, 0, "the address of the bank's first palette", why))
        return false;
    number_palettes(solver, mapped, across, best_left, best_top);
    report_count(solver->report, "palette_base_x", (uint64_t)best_left * PALETTE_WORDS);
    report_count(solver->report, "palette_base_y", best_top);
    return true;
}

bool place_palettes(struct solver *solver, const struct mapping_tables *tables,
                    const struct bank *bank, struct mapped *mapped, struct error *why)
{
    mapped->palettes = ARENA_NEW(solver->scratch, uint32_t, mapped->rectangles->count);
    if (tables->palette_rule == PALETTE_FROM_BASE)
        return find_palette_base(solver, tables, bank, mapped, why);
    if (tables->palette_rule == PALETTE_BY_ADDRESS)
        number_palettes(solver, mapped, PALETTES_A_ROW, 0, 0);
    for (size_t i = 0; tables->palette_rule == PALETTE_BY_POSITION && i < mapped->rectangles->count;
         i++)
        mapped->palettes[i] = (mapped->cluts[i] - tables->cluts.at) / CLUT_BYTES;
    return true;
}
