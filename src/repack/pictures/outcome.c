#include "repack/pictures/outcome.h"

#include "repack/pictures/colours.h"

#include <stdlib.h>

enum { MOST_NAMED = 12 };

/* The largest difference in one channel. */
static uint32_t error_of(uint32_t a, uint32_t b)
{
    uint32_t most = 0;
    for (uint32_t i = alpha_of(a) && alpha_of(b) ? 0 : 3; i < 4; i++)
        most = (uint32_t)max_size(most, (size_t)abs((int)channel_of(a, i) - (int)channel_of(b, i)));
    return most;
}

static void note_swatches(const struct canvas *canvas, const struct painting *painting)
{
    const struct image *image = painting->image;
    for (size_t i = 0; i < image->tile_count; i++) {
        const struct tile *tile = &image->tiles[i];
        if (tile->page ||
            !painting_changes(painting, (size_t)tile->atlas_y * image->width + tile->atlas_x))
            continue;
        report_note(canvas->report,
                    "%s: its swatches of plain paint are part of the model, and stay as they were",
                    painting->name);
        return;
    }
}

bool outcome_measure(const struct canvas *canvas, size_t painting, const bool *is_stored)
{
    const struct painting *own = &canvas->paintings[painting];
    const struct image view = canvas_view(canvas, own->image);
    const uint32_t *result = painting_render(canvas->arena, &view);
    size_t painted = 0;
    size_t ignored = 0;
    size_t sum = 0;
    size_t most = 0;
    bool is_exact = true;
    for (size_t i = 0; i < own->pixel_count; i++) {
        const bool is_same = looks_same(own->wanted[i], result[i]);
        is_exact &= is_same;
        if (!painting_changes(own, i))
            continue;
        ignored += !is_stored[i] && !is_same;
        painted += is_stored[i];
        const uint32_t error = is_stored[i] ? error_of(own->wanted[i], result[i]) : 0;
        sum += error;
        most = max_size(most, error);
    }
    if (most) {
        const size_t tenths = (10 * sum + painted / 2) / max_size(painted, 1);
        report_note(canvas->report,
                    "%s: the colour error of its %zu changed pixels is %zu.%zu on average and %zu "
                    "at most, out of 255",
                    own->name, painted, tenths / 10, tenths % 10, most);
    }
    if (ignored)
        report_note(
            canvas->report,
            "%s: %zu changed pixels lie outside every rectangle or in its padding, and are ignored",
            own->name, ignored);
    note_swatches(canvas, own);
    return is_exact;
}

/* The painting that has changed an index of the tile through another one, from 1; or 0. */
static size_t find_intruder(const struct canvas *canvas, const struct tile *tile,
                            const struct tile *const *painted_through)
{
    const uint32_t bits = cell_bits(tile->page);
    const struct image *const layers[] = {tile->page, tile->upper_layer};
    for (size_t i = 0; i < COUNT_OF(layers) * tile->width * tile->height; i++) {
        const uint32_t texel = (uint32_t)(i / COUNT_OF(layers));
        const uint32_t cell = tile_cell(canvas, tile, layers[i % COUNT_OF(layers)],
                                        texel % tile->width, texel / tile->width);
        if (cell == NO_CELL || !painted_through[cell] ||
            cell_load(canvas->out, cell, bits) == cell_load(canvas->stored.data, cell, bits))
            continue;
        const struct tile *through = painted_through[cell];
        if (through->palette.data != tile->palette.data || !tiles_coincide(through, tile))
            return canvas->setters[cell];
    }
    return 0;
}

static const char *name_of(struct arena *arena, const struct user *user)
{
    return user->picture->role == PICTURE_PAGE
               ? arena_format(arena, "material %u of sub-block %02u", user->tile.material,
                              user->tile.sub_block)
               : arena_format(arena, "palette %02u", user->picture->number);
}

void outcome_name_sharers(const struct canvas *canvas, const struct users *users,
                          const struct wishes *wishes)
{
    struct arena *arena = canvas->arena;
    const struct tile **painted_through =
        ARENA_NEW(arena, const struct tile *, 2 * canvas->stored.size);
    const char **lists = ARENA_NEW(arena, const char *, canvas->painting_count);
    size_t *counts = ARENA_NEW(arena, size_t, canvas->painting_count);
    for (size_t i = wishes->count; i-- > 0;)
        painted_through[wishes->items[i].cell] = wishes->items[i].tile;
    for (const struct user *user = users->items; user < users->items + users->count; user++) {
        /* A TIM's image is also its first variant. */
        if (!user->picture || user->picture->role == PICTURE_IMAGE)
            continue;
        const size_t intruder = find_intruder(canvas, &user->tile, painted_through);
        if (!intruder)
            continue;
        const char **list = &lists[intruder - 1];
        const char *name = name_of(arena, user);
        if ((*list && strstr(*list, name)) || counts[intruder - 1]++ >= MOST_NAMED)
            continue;
        *list = *list ? arena_format(arena, "%s, %s", *list, name) : name;
    }
    for (size_t i = 0; i < canvas->painting_count; i++)
        if (lists[i])
            report_note(canvas->report, "%s: its changed pixels are shared with %s%s",
                        canvas->paintings[i].name, lists[i],
                        counts[i] > MOST_NAMED ? " and others" : "");
}
