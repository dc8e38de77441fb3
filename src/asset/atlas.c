#include "asset/atlas.h"

#include "base/limits.h"

#include <stdlib.h>

#define STAND_IN 0x80000000U

struct placement {
    struct tile *tile;
    int32_t left, top, right, bottom; /* inclusive, from the corner that the tile was added with */
};

static bool same_tile(const struct tile *a, const struct tile *b)
{
    return a->page == b->page && a->palette.data == b->palette.data && a->x == b->x &&
           a->y == b->y && a->width == b->width && a->height == b->height;
}

uint32_t atlas_material(struct atlas *atlas, struct scene_builder *builder, struct tile tile)
{
    uint32_t index = 0;
    while (index < atlas->count && !same_tile(&atlas->tiles[index], &tile))
        index++;
    if (index == atlas->count)
        *ARENA_PUSH(builder->scratch, atlas->tiles, atlas->count) = tile;
    return STAND_IN | index;
}

static void grow_to_faces(const struct scene *draft, struct placement *placements)
{
    for (size_t i = 0; i < draft->triangle_count; i++) {
        const struct triangle *triangle = &draft->triangles[i];
        for (size_t k = 0; k < 3 && triangle->material & STAND_IN; k++) {
            struct placement *place = &placements[triangle->material & ~STAND_IN];
            const int32_t u = (int32_t)draft->corners[triangle->corners[k]].u;
            const int32_t v = (int32_t)draft->corners[triangle->corners[k]].v;
            if (u >= place->left && u <= place->right && v >= place->top && v <= place->bottom)
                continue;
            place->left = u < place->left ? u : place->left;
            place->right = u > place->right ? u : place->right;
            place->top = v < place->top ? v : place->top;
            place->bottom = v > place->bottom ? v : place->bottom;
        }
    }
}

static int taller_first(const void *a, const void *b)
{
    const struct tile *first = ((const struct placement *)a)->tile;
    const struct tile *second = ((const struct placement *)b)->tile;
    if (first->height != second->height)
        return first->height > second->height ? -1 : 1;
    return (first > second) - (first < second);
}

/* Shelves, tallest first, in a picture about as wide as high. */
static void pack_tiles(struct arena *scratch, const struct placement *placements,
                       struct image *image)
{
    struct placement *order = ARENA_NEW(scratch, struct placement, image->tile_count);
    uint64_t area = 0;
    uint32_t widest = 0;
    for (size_t i = 0; i < image->tile_count; i++) {
        const uint32_t width = placements[i].tile->width + 2 * TILE_PADDING;
        area += (uint64_t)width * (placements[i].tile->height + 2 * TILE_PADDING);
        widest = width > widest ? width : widest;
        order[i] = placements[i];
    }
    qsort(order, image->tile_count, sizeof *order, taller_first);
    image->width = 1;
    while (image->width < widest || (uint64_t)image->width * image->width * 2 < area)
        image->width *= 2;
    uint32_t x = image->width;
    uint32_t shelf = 0;
    for (size_t i = 0; i < image->tile_count; i++) {
        struct tile *tile = order[i].tile;
        if (x + tile->width + 2 * TILE_PADDING > image->width) {
            x = 0;
            shelf = image->height;
            image->height += tile->height + 2 * TILE_PADDING;
        }
        tile->atlas_x = x + TILE_PADDING;
        tile->atlas_y = shelf + TILE_PADDING;
        x += tile->width + 2 * TILE_PADDING;
    }
    if ((uint64_t)image->width * image->height > LIMIT_PICTURE_PIXELS)
        arena_over_limit(scratch, "pixels in a texture atlas", LIMIT_PICTURE_PIXELS);
}

static void move_faces(struct scene_builder *builder, const struct placement *placements,
                       const size_t *swatches, const struct image *image, uint32_t material)
{
    struct scene *draft = &builder->draft;
    struct corner *corners = draft->corners;
    bool *moved = ARENA_NEW(builder->scratch, bool, draft->corner_count);
    const float width = (float)image->width;
    const float height = (float)image->height;
    for (size_t i = 0; i < draft->triangle_count; i++) {
        struct triangle *triangle = &draft->triangles[i];
        const bool is_tiled = triangle->material & STAND_IN;
        if (!is_tiled && !draft->materials[triangle->material].has_swatch)
            continue;
        const struct placement *place =
            &placements[is_tiled ? triangle->material & ~STAND_IN : swatches[triangle->material]];
        /* A stored UV names a texel, so it goes to that texel's centre. The sums are exact. */
        const float right = (float)place->tile->atlas_x - (float)place->left + 0.5F;
        const float down = (float)place->tile->atlas_y - (float)place->top + 0.5F;
        const struct triangle unmoved = *triangle;
        triangle->material = is_tiled ? material : triangle->material;
        for (size_t k = 0; k < 3; k++) {
            struct corner *corner = &corners[unmoved.corners[k]];
            if (moved[unmoved.corners[k]])
                continue;
            moved[unmoved.corners[k]] = true;
            corner->u = (corner->u + right) / width;
            corner->v = (corner->v + down) / height;
        }
    }
}

void atlas_finish(const struct atlas *atlas, struct scene_builder *builder,
                  const char *texture_name)
{
    const struct scene *draft = &builder->draft;
    size_t *swatches = ARENA_NEW(builder->scratch, size_t, draft->material_count);
    size_t count = atlas->count;
    for (size_t i = 0; i < draft->material_count; i++)
        swatches[i] = draft->materials[i].has_swatch ? count++ : 0;
    if (!count)
        return;
    struct tile *tiles = ARENA_NEW(builder->arena, struct tile, count);
    struct placement *placements = ARENA_NEW(builder->scratch, struct placement, count);
    for (size_t i = 0; i < draft->material_count; i++)
        if (draft->materials[i].has_swatch)
            memcpy(tiles[swatches[i]].swatch, draft->materials[i].colour, sizeof tiles->swatch);
    for (size_t i = 0; i < count; i++) {
        if (i < atlas->count)
            tiles[i] = atlas->tiles[i];
        else
            tiles[i].width = tiles[i].height = 1;
        placements[i] = (struct placement){&tiles[i], 0, 0, (int32_t)tiles[i].width - 1,
                                           (int32_t)tiles[i].height - 1};
    }
    grow_to_faces(draft, placements);
    for (size_t i = 0; i < atlas->count; i++) {
        tiles[i].margin.left = (uint32_t)-placements[i].left;
        tiles[i].margin.top = (uint32_t)-placements[i].top;
        tiles[i].margin.right = (uint32_t)placements[i].right + 1 - tiles[i].width;
        tiles[i].margin.bottom = (uint32_t)placements[i].bottom + 1 - tiles[i].height;
        tiles[i].x += placements[i].left;
        tiles[i].y += placements[i].top;
        tiles[i].width = (uint32_t)(placements[i].right - placements[i].left + 1);
        tiles[i].height = (uint32_t)(placements[i].bottom - placements[i].top + 1);
    }
    struct image image = {.format = PIXELS_ATLAS, .tiles = tiles, .tile_count = count};
    pack_tiles(builder->scratch, placements, &image);

    const uint32_t texture =
        builder_texture(builder, (struct texture){texture_name, image, NO_INDEX, NO_INDEX});
    move_faces(builder, placements, swatches, &image,
               builder_material(
                   builder, (struct material){
                                "atlas", texture, ALPHA_NONE, {255, 255, 255}, .has_uv = true}));
}
