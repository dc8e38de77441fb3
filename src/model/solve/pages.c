/* Where a material keeps its rectangle and its texture page. */
#include "model/solve/questions.h"

#include "asset/image.h"
#include "model/materials.h"

static bool prepare_rectangles(struct trial *trial)
{
    return trial->survey->mappings && trial->survey->mapping_records.count;
}

/* A shifted reading covers little, leaves the bank, or has every rectangle in one row or column. */
static struct evidence judge_rectangles(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    const struct bank_facts *bank = trial->bank;
    const struct place *place = tried(trial, RECTANGLE);
    const bool is_pc = survey->format->game == VR2_PC;
    struct rectangle previous = {0};
    size_t present = 0;
    size_t usable = 0;
    double widths = 0;
    double heights = 0;
    struct evidence evidence = {.digest = digest_add(place->offset, place->form.choice)};
    if (!place->width)
        return is_pc ? evidence : objection("a mapping is stated to have one");
    for (size_t i = 0; i < survey->mapping_records.count; i++) {
        const struct rectangle rectangle = rectangle_read(survey, &survey->mappings[i]);
        present += survey->mappings[i].rectangle_at != 0;
        if (!rectangle.width ||
            (bank->width && (rectangle.x >= bank->width || rectangle.y >= bank->height)))
            continue;
        if (is_pc && (rectangle.x + rectangle.width > PAGE_SIDE ||
                      rectangle.y + rectangle.height > PAGE_SIDE))
            continue;
        usable++;
        widths += rectangle.width;
        heights += rectangle.height;
        evidence.score += rectangle.x != previous.x && rectangle.y != previous.y
                              ? (double)rectangle.width * rectangle.height
                          : is_pc ? 0
                                  : (double)min_size(rectangle.width, rectangle.height);
        previous = rectangle;
    }
    spend(survey, 2 * present);
    if (!mostly(usable, present))
        return objection("many rectangles are empty, or lie outside the bank");
    /* Narrow rectangles in texels fit as words too, but would then be far wider than high. */
    if (place->form.choice == CHOICE_WORDS && widths > 2 * heights)
        evidence.score = 0;
    return evidence;
}

const struct question material_rectangles = {
    {RECTANGLE},      prepare_rectangles,  NULL,
    judge_rectangles, .has_default = true, .needs_only_materials = true};

static bool prepare_pages(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    trial->cases = 1;
    return survey->mappings && survey->mapping_records.count && trial->bank->pages.size > 1 &&
           is_known(survey->layout, RECTANGLE);
}

/* An exact copy of a rectangle is the same picture in other colours, and no overlap. */
static bool overlap(struct rectangle a, struct rectangle b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height && memcmp(&a, &b, sizeof a) != 0;
}

/* Rectangles that overlap are rarely on one page. 1 if they never are, 0 if half as often as by
 * lot. */
static double overlaps_avoided(const struct survey *survey, const uint32_t *pages, size_t count)
{
    size_t pairs[2][2] = {{0}}; /* by whether they overlap, and whether they share a page */
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            pairs[overlap(survey->mappings[i].rectangle, survey->mappings[k].rectangle)]
                 [pages[i] == pages[k]]++;
    spend(survey, count * count / 4);
    const double by_lot = share(pairs[0][1] + pairs[1][1], count * (count - 1) / 2);
    return pairs[1][1] ? fmax(0, 1 - 2 * share(pairs[1][1], pairs[1][0] + pairs[1][1]) / by_lot)
                       : 1;
}

static struct evidence judge_pages(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const bool is_pc = survey->format->game == VR2_PC;
    const size_t count = survey->mapping_records.count;
    const uint32_t range = trial->bank->pages.size;
    uint32_t *pages = ARENA_NEW(survey->arena, uint32_t, count);
    bool is_used[UINT8_MAX + 1] = {false};
    uint32_t lowest = is_pc ? 0 : UINT8_MAX;
    size_t distinct = 0;
    size_t outside = 0;
    struct evidence evidence = {0};
    for (size_t i = 0; i < count; i++) {
        pages[i] = page_read(survey, &survey->mappings[i]) & UINT8_MAX;
        if (survey->mappings[i].rectangle_at)
            lowest = (uint32_t)min_size(lowest, pages[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!survey->mappings[i].rectangle_at)
            continue;
        outside += pages[i] - lowest >= range;
        distinct += !is_used[pages[i]] && pages[i] - lowest < range;
        is_used[pages[i]] = true;
        evidence.digest = digest_add(evidence.digest, pages[i] - lowest);
    }
    /* The PC game supplies a few pages at run time. */
    if (is_pc ? !mostly(count - outside, count) : outside > 0)
        return objection("it spans more pages than the bank has");
    /* One value throughout is what padding has too. */
    if (distinct > 1)
        evidence.score = share(distinct, min_size(range, count)) *
                         overlaps_avoided(survey, pages, min_size(count, SAMPLE_RECORDS));
    return evidence;
}

const struct question material_pages = {
    {MATERIAL_PAGE}, prepare_pages, NULL, judge_pages, .needs_only_materials = true};
