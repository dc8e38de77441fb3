#include "format/psx_materials.h"

#include "base/limits.h"
#include "format/psx_placing.h"
#include "layout/rectangles.h"

enum { MAPPING_RECTANGLES = 0, MAPPING_CLUTS = 8, MAPPING_TAG = 16 };
enum { VIDEO_TEXELS_WIDE = 4096, VIDEO_ROWS = 512 };

static bool follow_frame(struct span bytes, uint64_t pair, uint32_t size, uint32_t *target)
{
    const struct table frames = read_table(bytes, pair);
    *target = span_u32(bytes, frames.at);
    return frames.at && frames.count && frames.at % 4 == 0 &&
           span_holds(bytes, frames.at, frames.count, 4) && *target && *target % 2 == 0 &&
           span_has(bytes, *target, size);
}

bool mapping_follow(struct span bytes, uint32_t mapping, uint32_t *rectangle, uint32_t *clut)
{
    return follow_frame(bytes, (uint64_t)mapping + MAPPING_RECTANGLES, RECTANGLE_BYTES,
                        rectangle) &&
           follow_frame(bytes, (uint64_t)mapping + MAPPING_CLUTS, CLUT_BYTES, clut);
}

static bool is_entry(struct table table, uint32_t stride, uint32_t at)
{
    return at >= table.at && (at - table.at) % stride == 0 &&
           (at - table.at) / stride < table.count;
}

static bool mapping_lands(struct span bytes, const struct mapping_tables *tables, uint32_t mapping,
                          uint32_t *rectangle, uint32_t *clut)
{
    return mapping_follow(bytes, mapping, rectangle, clut) &&
           is_entry(tables->rectangles, RECTANGLE_BYTES, *rectangle) &&
           is_entry(tables->cluts, CLUT_BYTES, *clut);
}

size_t mappings_landing(struct solver *solver, const struct mapping_tables *tables)
{
    size_t landing = 0;
    if (!span_holds(solver->bytes, tables->mappings.at, tables->mappings.count, tables->stride))
        return 0;
    if (tables->mappings.count > LIMIT_MATERIALS)
        arena_over_limit(solver->scratch, "materials in a scene", LIMIT_MATERIALS);
    for (uint32_t i = 0; i < tables->mappings.count; i++) {
        uint32_t rectangle = 0;
        uint32_t clut = 0;
        landing += mapping_lands(solver->bytes, tables, tables->mappings.at + i * tables->stride,
                                 &rectangle, &clut);
    }
    return landing;
}

static void claim_table(struct solver *solver, struct table table, uint32_t stride)
{
    if (span_holds(solver->bytes, table.at, table.count, stride))
        solver_claim(solver, table.at, (uint64_t)table.count * stride);
}

static void follow_mappings(struct solver *solver, const struct mapping_tables *tables,
                            struct mapped *mapped)
{
    const uint32_t count = tables->mappings.count;
    mapped->mappings = solver_table(solver, tables->mappings.at, count, tables->stride);
    mapped->rectangle_records = solver_table(solver, 0, count, RECTANGLE_BYTES);
    mapped->cluts = ARENA_NEW(solver->scratch, uint32_t, count);
    size_t animated = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t mapping = mapped->mappings.at[i];
        if (!mapping_lands(solver->bytes, tables, mapping, &mapped->rectangle_records.at[i],
                           &mapped->cluts[i])) {
            mapped->rectangle_records.at[i] = 0;
            continue;
        }
        const struct table rectangles = read_table(solver->bytes, mapping + MAPPING_RECTANGLES);
        const struct table cluts = read_table(solver->bytes, mapping + MAPPING_CLUTS);
        claim_table(solver, rectangles, 4);
        claim_table(solver, cluts, 4);
        animated += rectangles.count > 1 || cluts.count > 1;
    }
    claim_table(solver, tables->mappings, tables->stride);
    claim_table(solver, tables->rectangles, RECTANGLE_BYTES);
    claim_table(solver, tables->cluts, CLUT_BYTES);
    report_count(solver->report, "mappings", count);
    if (animated)
        report_note(solver->report, "%zu animated materials show their first frame.", animated);
}

static bool find_pages(struct solver *solver, const struct mapping_tables *tables,
                       const struct bank *bank, struct mapped *mapped, struct error *why)
{
    const struct rectangles *rectangles = mapped->rectangles;
    mapped->pages = ARENA_NEW(solver->scratch, uint32_t, rectangles->count);
    if (!tables->is_track || bank->page_count == 1) {
        for (size_t i = 0; i < rectangles->count; i++)
            mapped->pages[i] = rectangles->items[i].x / PAGE_SIDE;
        return true;
    }
    const struct page_holder holders[] = {
        {"in the rectangle", mapped->rectangle_records.at, 0, RECTANGLE_BYTES},
        {"in the mapping", mapped->mappings.at, MAPPING_TAG, tables->stride},
    };
    return pages_solve(solver, &mapped->rectangle_records, rectangles, holders, COUNT_OF(holders),
                       (uint32_t)bank->page_count, mapped->pages, why) &&
           place_pages(solver, bank, mapped, why);
}

static void make_tiles(const struct bank *bank, const struct mapped *mapped, size_t layered,
                       struct psx_materials *materials)
{
    for (size_t i = 0; i < materials->rectangles.count; i++) {
        const struct rectangle rectangle = materials->rectangles.items[i];
        const struct span palette = bank_palette(bank, mapped->palettes[i]);
        const uint32_t page = mapped->pages[i];
        if (!rectangle.width || !palette.size || page >= (layered ? layered : bank->page_count) ||
            rectangle.y >= PAGE_SIDE)
            continue;
        materials->tiles[i] = (struct tile){
            .page = &bank->pages[page],
            .upper_layer = layered ? &bank->pages[layered + page] : NULL,
            .palette = palette,
            .x = (int32_t)(rectangle.x % PAGE_SIDE),
            .y = (int32_t)rectangle.y,
            .width = rectangle.width,
            .height = rectangle.height,
        };
    }
}

void psx_materials_read(struct solver *solver, const struct mapping_tables *tables,
                        const struct bank *bank, struct psx_materials *materials)
{
    struct error *why = &materials->why;
    struct mapped mapped = {.rectangles = &materials->rectangles};
    *materials = (struct psx_materials){.stride = tables->stride};
    if (2 * mappings_landing(solver, tables) <= tables->mappings.count) {
        fail(why, CAUSE_MALFORMED, "the material mappings do not lead to rectangles and palettes");
        return;
    }
    follow_mappings(solver, tables, &mapped);
    materials->tiles = ARENA_NEW(solver->scratch, struct tile, tables->mappings.count);
    const struct upload *indices = bank ? bank_first(bank, UPLOAD_INDICES) : NULL;
    const uint32_t width = tables->is_track ? PAGE_SIDE
                           : indices        ? indices->image.width
                                            : VIDEO_TEXELS_WIDE;
    if (!rectangles_solve(solver, &mapped.rectangle_records, width,
                          indices ? indices->image.height : VIDEO_ROWS, &materials->rectangles,
                          why))
        return;
    if (!indices || !bank_first(bank, UPLOAD_PALETTES)) {
        fail(why, CAUSE_MISSING, "their bank lacks an image or its palettes");
        return;
    }
    if (!find_pages(solver, tables, bank, &mapped, why) ||
        !place_palettes(solver, tables, bank, &mapped, why))
        return;
    make_tiles(bank, &mapped, tables->is_track ? 0 : bank_layered_pages(bank), materials);
    fail(why, CAUSE_MALFORMED, "their material does not exist, or lies outside the bank");
}
