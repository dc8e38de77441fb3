#include "repack/pictures/users.h"

struct tile tile_of_tim(const struct image *image)
{
    return (struct tile){
        .page = image, .palette = image->palette, .width = image->width, .height = image->height};
}

uint32_t tile_cell(const struct canvas *canvas, const struct tile *tile, const struct image *layer,
                   uint32_t column, uint32_t row)
{
    if (!layer)
        return NO_CELL;
    const bool is_tim = layer->palette.size;
    return is_tim
               ? canvas_cell_at(canvas, layer, column, row)
               : canvas_cell_at(canvas, layer, tile_wrap(tile->x, column), tile_wrap(tile->y, row));
}

static struct tile without_margin(struct tile tile)
{
    tile.x += (int32_t)tile.margin.left;
    tile.y += (int32_t)tile.margin.top;
    tile.width -= tile.margin.left + tile.margin.right;
    tile.height -= tile.margin.top + tile.margin.bottom;
    return tile;
}

bool tiles_coincide(const struct tile *a, const struct tile *b)
{
    const struct tile first = without_margin(*a);
    const struct tile second = without_margin(*b);
    return a->page->pixels == b->page->pixels && first.x == second.x && first.y == second.y &&
           first.width == second.width && first.height == second.height;
}

static void add_tiles(const struct canvas *canvas, const struct tile *tiles, size_t count,
                      struct user user, struct users *users)
{
    const struct span stored = canvas->stored;
    for (size_t i = 0; i < count; i++) {
        /* Another model of the block may have another bank. */
        if (!tiles[i].page ||
            (uintptr_t)tiles[i].palette.data - (uintptr_t)stored.data >= stored.size)
            continue;
        user.tile = tiles[i];
        *ARENA_PUSH(canvas->arena, users->items, users->count) = user;
    }
}

static void add_atlases(const struct canvas *canvas, const struct asset *asset, struct users *users)
{
    for (size_t i = 0; asset && i < asset->model_count; i++) {
        const struct scene *scene = asset->models[i].scene;
        if (!scene || !scene->texture_count)
            continue;
        const struct image *atlas = &scene->textures[0].image;
        struct user user = {0};
        for (size_t k = 0; k < canvas->painting_count; k++)
            user.is_in_edited_atlas |= canvas->paintings[k].image == atlas;
        add_tiles(canvas, atlas->tiles, atlas->tile_count, user, users);
    }
}

struct users users_find(const struct canvas *canvas, const struct asset *const *assets,
                        size_t asset_count)
{
    struct users users = {0};
    for (size_t i = 0; i < canvas->own->picture_count; i++) {
        const struct user user = {.picture = &canvas->own->pictures[i]};
        const struct image *image = &user.picture->image;
        const struct tile whole = tile_of_tim(image);
        add_tiles(canvas, &whole, image->palette.size != 0, user, &users);
        add_tiles(canvas, image->tiles, image->tile_count, user, &users);
        add_tiles(canvas, image->later_frames, image->later_frame_count, user, &users);
        users.is_incomplete |= image->has_unknown_users;
    }
    for (size_t i = 0; i < asset_count; i++)
        add_atlases(canvas, assets[i], &users);
    return users;
}
