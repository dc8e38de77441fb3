/* The calls of repack/pictures.h. */
#include "repack/pictures.h"

#include "repack/pictures/mips.h"
#include "repack/pictures/outcome.h"
#include "repack/pictures/palettes.h"

bool picture_differs(struct arena *scratch, const struct image *image, struct edit file,
                     bool *differs, struct error *error)
{
    struct painting painting;
    if (!painting_read(scratch, image, file, &painting, error))
        return false;
    *differs = memcmp(painting.wanted, painting.served,
                      painting.pixel_count * sizeof *painting.wanted) != 0;
    return true;
}

const uint8_t *picture_home(const struct image *image)
{
    for (size_t i = 0; !image->pixels && i < image->tile_count; i++)
        if (image->tiles[i].page)
            return image->tiles[i].page->pixels;
    return image->pixels;
}

static bool paint_through_palettes(struct canvas *canvas, const struct picture_store *store,
                                   struct wishes *wishes)
{
    const struct users users = users_find(canvas, store->assets, store->asset_count);
    bool *met_shared = ARENA_NEW(canvas->arena, bool, canvas->painting_count);
    if (!wishes_settle(canvas, wishes) || !palettes_grant(canvas, &users, wishes, met_shared))
        return false;
    for (size_t i = 0; i < canvas->painting_count; i++)
        if (met_shared[i])
            report_note(canvas->report, "%s: the nearest colours were taken where %s",
                        canvas->paintings[i].name,
                        users.is_incomplete ? "a model that cannot be read may share a palette"
                                            : "other rectangles share a palette");
    outcome_name_sharers(canvas, &users, wishes);
    return true;
}

bool pictures_apply(struct arena *arena, const struct picture_store *store,
                    struct picture_edit *edits, size_t count, struct span *out,
                    struct report *report, struct error *error)
{
    const size_t size = store->stored.size;
    if (count >= UINT16_MAX)
        arena_over_limit(arena, "edited pictures of one resource", UINT16_MAX - 1);
    struct painting *paintings = ARENA_NEW(arena, struct painting, count);
    bool **is_stored = ARENA_NEW(arena, bool *, count);
    struct wishes wishes = {0};
    struct canvas canvas = {
        .arena = arena,
        .stored = store->stored,
        .own = store->own,
        .paintings = paintings,
        .painting_count = count,
        .out = ARENA_COPY(arena, store->stored.data, size),
        .setters = ARENA_NEW(arena, uint16_t, 2 * size),
        .report = report,
        .error = error,
    };
    for (size_t i = 0; i < count; i++) {
        if (!painting_read(arena, edits[i].image, edits[i].file, &paintings[i], error))
            return false;
        is_stored[i] = ARENA_NEW(arena, bool, paintings[i].pixel_count);
        if (!wishes_gather(&canvas, i, is_stored[i], &wishes))
            return false;
    }
    if (wishes.count && !paint_through_palettes(&canvas, store, &wishes))
        return false;
    mips_rebuild(&canvas);
    for (size_t i = 0; i < count; i++)
        edits[i].is_exact = outcome_measure(&canvas, i, is_stored[i]);
    *out = (struct span){canvas.out, size};
    return true;
}
