/* Where a PlayStation bank was loaded. A wrong base gives plausible wrong colours, so a doubt gives
 * none. */
#include "model/solve/questions.h"

#include "model/materials.h"

struct range {
    uint32_t lowest, highest;
};

static void range_include(struct range *range, uint32_t value)
{
    range->lowest = value < range->lowest ? value : range->lowest;
    range->highest = value > range->highest ? value : range->highest;
}

static struct range *new_ranges(struct trial *trial)
{
    struct range *ranges = trial->notes = ARENA_NEW(trial->survey->arena, struct range, 2);
    ranges[0].lowest = ranges[1].lowest = UINT32_MAX;
    return ranges;
}

static const struct extent *extent_of(const struct trial *trial, enum field field)
{
    return field == FIRST_PAGE       ? &trial->bank->pages
           : field == PALETTE_COLUMN ? &trial->bank->palette_columns
                                     : &trial->bank->palette_rows;
}

static const char *screen(struct trial *trial, enum field field)
{
    const struct range used = ((const struct range *)trial->notes)[field == PALETTE_ROW];
    const uint32_t base = tried(trial, field)->value;
    return base <= used.lowest && used.highest - base < extent_of(trial, field)->size
               ? NULL
               : "some of what the scenes use then lies outside the bank";
}

static bool lands_on_blank(struct trial *trial, const struct mapping *mapping)
{
    struct survey *survey = trial->survey;
    const struct bank_facts *bank = trial->bank;
    if (trial->question == &page_base)
        return bank->blank_pages[page_read(survey, mapping) - tried(trial, FIRST_PAGE)->value];
    const uint32_t row =
        clut_row(survey->bytes, mapping->clut_at) - tried(trial, PALETTE_ROW)->value;
    const uint32_t column =
        clut_column(survey->bytes, mapping->clut_at) - tried(trial, PALETTE_COLUMN)->value;
    return bank->blank_palettes[row * bank->palette_columns.size + column];
}

/* Among bases that fit, one that the upload itself names is best, and one that lands on a blank
 * worst. */
static struct evidence judge(struct trial *trial)
{
    struct evidence evidence = {.score = 1};
    bool is_named = true;
    for (const enum field *field = trial->question->fields; *field; field++) {
        is_named &= extent_of(trial, *field)->position == tried(trial, *field)->value;
        evidence.digest = digest_add(evidence.digest, tried(trial, *field)->value);
    }
    spend(trial->survey, trial->survey->mapping_records.count);
    for (size_t i = 0; i < trial->survey->mapping_records.count; i++)
        if (trial->survey->mappings[i].rectangle.width &&
            lands_on_blank(trial, &trial->survey->mappings[i]))
            return evidence;
    evidence.score += 1 + is_named;
    return evidence;
}

static bool prepare_pages(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct range *used = new_ranges(trial);
    if (!survey->mappings || !trial->bank->pages.size || !is_known(survey->layout, MATERIAL_PAGE))
        return false;
    for (size_t i = 0; i < survey->mapping_records.count; i++)
        if (survey->mappings[i].rectangle.width)
            range_include(used, page_read(survey, &survey->mappings[i]));
    return used->lowest != UINT32_MAX;
}

const struct question page_base = {{FIRST_PAGE},
                                   prepare_pages,
                                   screen,
                                   judge,
                                   .is_exact = true,
                                   .is_unanimous = true,
                                   .needs_only_materials = true};

static void include_clut(struct span bytes, struct range used[2], uint32_t at)
{
    range_include(&used[0], clut_column(bytes, at));
    range_include(&used[1], clut_row(bytes, at));
}

static bool prepare_palettes(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct range *used = new_ranges(trial);
    const uint32_t table = field_value(survey, ROOT_CLUTS, 0);
    const uint32_t count = field_value(survey, ROOT_CLUT_COUNT, 0);
    if (!survey->mappings || !trial->bank->palette_rows.size)
        return false;
    /* The whole table counts, since it may reach rows that no mapping's first frame does. */
    for (uint32_t i = 0; span_holds(survey->bytes, table, count, CLUT_BYTES) && i < count; i++)
        include_clut(survey->bytes, used, table + i * CLUT_BYTES);
    for (size_t i = 0; i < survey->mapping_records.count; i++)
        if (survey->mappings[i].rectangle_at)
            include_clut(survey->bytes, used, survey->mappings[i].clut_at);
    return used->lowest != UINT32_MAX;
}

const struct question palette_base = {{PALETTE_COLUMN, PALETTE_ROW},
                                      prepare_palettes,
                                      screen,
                                      judge,
                                      .is_exact = true,
                                      .is_unanimous = true,
                                      .needs_only_materials = true};
