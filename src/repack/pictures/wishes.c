#include "repack/pictures/wishes.h"

#include "repack/pictures/colours.h"
#include "repack/pictures/users.h"

#include <stdlib.h>

static uint16_t old_word(const struct canvas *canvas, const struct tile *tile, uint32_t cell)
{
    const uint32_t index = cell_load(canvas->stored.data, cell, cell_bits(tile->page));
    return span_u16(tile->palette, 2 * (uint64_t)index);
}

static void add_wish(const struct canvas *canvas, struct wish wish, uint32_t cell, uint32_t colour,
                     struct wishes *wishes)
{
    const uint8_t stp_alpha = wish.tile->page->stp_alpha;
    wish.cell = cell;
    wish.word = psx_word(colour, stp_alpha, old_word(canvas, wish.tile, cell));
    wish.colour = with_alpha(colour, alpha_of(psx_colour(wish.word, stp_alpha)));
    *ARENA_PUSH(canvas->arena, wishes->items, wishes->count) = wish;
}

/* With two layers, paint goes on the upper one where that shows and the paint is opaque. Otherwise
 * it goes on the lower one, and the upper must be clear. */
static void trace_texel(const struct canvas *canvas, struct wish wish, uint32_t column,
                        uint32_t row, size_t pixel, struct wishes *wishes)
{
    const struct painting *painting = &canvas->paintings[wish.painting];
    const struct tile *tile = wish.tile;
    const uint8_t stp_alpha = tile->page->stp_alpha;
    const uint32_t colour = painting->wanted[pixel];
    const uint32_t nearest = psx_colour(psx_word(colour, stp_alpha, 0), stp_alpha);
    if (looks_same(nearest, painting->served[pixel]))
        return;
    const uint32_t upper = tile_cell(canvas, tile, tile->upper_layer, column, row);
    const bool is_on_top =
        upper != NO_CELL && alpha_of(nearest) == OPAQUE && old_word(canvas, tile, upper);
    wish.is_in_margin = column < tile->margin.left || column >= tile->width - tile->margin.right ||
                        row < tile->margin.top || row >= tile->height - tile->margin.bottom;
    if (upper != NO_CELL)
        add_wish(canvas, wish, upper, is_on_top ? colour : 0, wishes);
    if (!is_on_top)
        add_wish(canvas, wish, tile_cell(canvas, tile, tile->page, column, row), colour, wishes);
}

/* A tile is recoloured if texels with the same indices have all been given the same colour. */
struct recolouring {
    uint32_t colours[256];
    bool is_known[256];
    bool is_broken;
};

static void follow_recolouring(const struct canvas *canvas, const struct tile *tile,
                               uint32_t column, uint32_t row, uint32_t colour,
                               struct recolouring *seen)
{
    const uint8_t *stored = canvas->stored.data;
    const uint32_t upper = tile_cell(canvas, tile, tile->upper_layer, column, row);
    const uint32_t key =
        cell_load(stored, tile_cell(canvas, tile, tile->page, column, row), cell_bits(tile->page)) |
        (upper == NO_CELL ? 0 : cell_load(stored, upper, 4) << 4);
    seen->is_broken |= seen->is_known[key] && seen->colours[key] != colour;
    seen->is_known[key] = true;
    seen->colours[key] = colour;
}

static void trace_tile(const struct canvas *canvas, size_t number, const struct tile *tile,
                       bool *is_stored, struct wishes *wishes)
{
    const struct painting *painting = &canvas->paintings[number];
    const bool is_page = painting->image->format == PIXELS_PAGE;
    const struct wish wish = {.tile = tile, .painting = (uint16_t)number};
    const size_t first = wishes->count;
    struct recolouring seen = {0};
    for (uint32_t row = 0; row < tile->height; row++) {
        const size_t y = is_page ? tile_wrap(tile->y, row) : tile->atlas_y + row;
        for (uint32_t column = 0; column < tile->width; column++) {
            const size_t x = is_page ? tile_wrap(tile->x, column) : tile->atlas_x + column;
            const size_t pixel = y * painting->image->width + x;
            /* Where tiles of a page overlap, the first one shows. */
            if (tile_cell(canvas, tile, tile->page, column, row) == NO_CELL || is_stored[pixel])
                continue;
            is_stored[pixel] = true;
            follow_recolouring(canvas, tile, column, row, painting->wanted[pixel], &seen);
            if (painting_changes(painting, pixel))
                trace_texel(canvas, wish, column, row, pixel, wishes);
        }
    }
    for (size_t i = first; i < wishes->count; i++)
        wishes->items[i].may_give_way = !seen.is_broken;
}

static bool is_grey(uint32_t colour)
{
    return colour == with_alpha(channel_of(colour, 0) * 0x010101, OPAQUE);
}

bool wishes_gather(struct canvas *canvas, size_t painting, bool *is_stored, struct wishes *wishes)
{
    const struct painting *own = &canvas->paintings[painting];
    const struct image *image = own->image;
    if (image->palette.size) {
        struct tile *whole = ARENA_NEW(canvas->arena, struct tile, 1);
        *whole = tile_of_tim(image);
        trace_tile(canvas, painting, whole, is_stored, wishes);
    }
    for (size_t i = 0; i < image->tile_count; i++)
        if (image->tiles[i].page)
            trace_tile(canvas, painting, &image->tiles[i], is_stored, wishes);
    for (size_t i = 0; image->format != PIXELS_ATLAS && i < own->pixel_count; i++) {
        /* Between a page's tiles a grey is an index, and any other colour is spilt paint. */
        if (is_stored[i] || (image->format == PIXELS_PAGE && !is_grey(own->wanted[i])))
            continue;
        is_stored[i] = true;
        if (painting_changes(own, i) && !canvas_set(canvas, painting, i))
            return false;
    }
    return true;
}

static int compare_wishes(const void *a, const void *b)
{
    const struct wish *first = a;
    const struct wish *second = b;
    if (first->tile->palette.data != second->tile->palette.data)
        return first->tile->palette.data < second->tile->palette.data ? -1 : 1;
    if (first->cell != second->cell)
        return first->cell < second->cell ? -1 : 1;
    if (first->is_in_margin != second->is_in_margin)
        return first->is_in_margin ? 1 : -1;
    if (first->painting != second->painting)
        return first->painting - second->painting;
    if (first->tile != second->tile)
        return first->tile < second->tile ? -1 : 1;
    return (first->colour > second->colour) - (first->colour < second->colour);
}

/* An atlas may show a texel twice. Its first wish then stands for all of them. */
static bool check_agreement(const struct canvas *canvas, const struct wish *group, size_t count)
{
    for (size_t i = 1; i < count && group[i].is_in_margin == group->is_in_margin; i++)
        if (group[i].painting != group[i - 1].painting && group[i].word != group->word)
            return canvas_disagree(canvas, group->painting, group[i].painting);
    return true;
}

/* The wishes must still be in the order of their paintings. */
static void mark_other_palettes(const struct canvas *canvas, struct wishes *wishes)
{
    uint32_t *latest = ARENA_NEW(canvas->arena, uint32_t, 2 * canvas->stored.size);
    for (uint32_t i = 0; i < wishes->count; i++) {
        struct wish *wish = &wishes->items[i];
        if (wish->is_in_margin)
            continue;
        struct wish *earlier = latest[wish->cell] ? &wishes->items[latest[wish->cell] - 1] : wish;
        if (earlier->painting == wish->painting &&
            earlier->tile->palette.data != wish->tile->palette.data)
            earlier->may_give_way = wish->may_give_way = true;
        latest[wish->cell] = i + 1;
    }
}

bool wishes_settle(const struct canvas *canvas, struct wishes *wishes)
{
    struct wish *items = wishes->items;
    bool *is_claimed = ARENA_NEW(canvas->arena, bool, 2 * canvas->stored.size);
    size_t kept = 0;
    mark_other_palettes(canvas, wishes);
    qsort(items, wishes->count, sizeof *items, compare_wishes);
    for (size_t i = 0; i < wishes->count; i++)
        is_claimed[items[i].cell] |= !items[i].is_in_margin;
    for (size_t first = 0, end = 0; first < wishes->count; first = end) {
        struct wish wish = items[first];
        while (end < wishes->count && items[end].cell == wish.cell &&
               items[end].tile->palette.data == wish.tile->palette.data)
            wish.may_give_way |= items[end++].may_give_way;
        /* A margin gives way to the rectangle that the texel belongs to. */
        if (wish.is_in_margin && is_claimed[wish.cell])
            continue;
        if (!check_agreement(canvas, items + first, end - first))
            return false;
        items[kept++] = wish;
    }
    wishes->count = kept;
    return true;
}
