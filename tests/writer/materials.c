/* The material tables of PlayStation models. */
#include "writer/model_writer.h"

#include <string.h>

/* NFS5's CLUT table is in no particular order. Gives the place of each palette's entry. */
static struct written_table put_cluts(struct model_writer *writer, uint32_t places[MOST_PALETTES])
{
    const enum model_kind kind = writer->design->kind;
    const struct art *art = writer->design->art;
    const struct video_place base = is_car(kind) ? (struct video_place){0} : art->base;
    const bool skips_last_row = kind == NFS5_TRACK && is_rough(writer, ROUGH_UNUSED_EDGES);
    const int first = kind == NFS5_TRACK ? art->unlisted_palettes : 0;
    const struct written_table table = {begin_array(writer),
                                        art->palette_count - first - 4 * skips_last_row};
    int order[MOST_PALETTES];
    for (int i = 0; i < MOST_PALETTES; i++)
        order[i] = first + i;
    rng_shuffle(&writer->rng, order, record_size_of(kind) == 20 ? table.count : 0);
    for (int i = 0; i < table.count; i++) {
        const int x = base.palette_x + order[i] % 4 * 16;
        const int y = base.palette_y + order[i] / 4;
        places[order[i]] = put32(&writer->out, x | y << 16);
        put32(&writer->out, y << 6 | x >> 4);
    }
    return table;
}

/* The material's page if the layout keeps pages in this place, else 0. */
static int page_at(struct model_writer *writer, int material, enum page_place place)
{
    const struct art *art = writer->design->art;
    if (is_car(writer->design->kind) || !is_kept(writer, MATERIAL_PAGE) ||
        place != writer->layout->page_place)
        return 0;
    return art->base.first_page + art->materials[material].page;
}

/* Gives the place of each material's rectangle. */
static struct written_table put_rectangles(struct model_writer *writer,
                                           uint32_t places[MOST_MATERIALS])
{
    const struct art *art = writer->design->art;
    struct bytes *out = &writer->out;
    struct written_table table = {begin_array(writer), 0};
    for (int i = 0; i < art->material_count; i++) {
        const struct material_design *look = &art->materials[i];
        if (i && !is_rough(writer, ROUGH_COPIED_RECTANGLES) &&
            memcmp(look, look - 1, offsetof(struct material_design, palette)) == 0) {
            places[i] = places[i - 1];
            continue;
        }
        places[i] = put32(out, look->x | look->y << 16);
        put32(out, look->width | look->height << 16);
        put32(out, page_at(writer, i, PAGE_IN_RECTANGLE_AT_8));
        put32(out, 4 | page_at(writer, i, PAGE_IN_RECTANGLE_AT_14) << 16);
        table.count++;
    }
    return table;
}

struct material_tables put_psx_materials(struct model_writer *writer)
{
    const struct art *art = writer->design->art;
    struct bytes *out = &writer->out;
    uint32_t rectangles[MOST_MATERIALS] = {0};
    uint32_t cluts[MOST_PALETTES] = {0};
    struct material_tables tables = {.rectangles = put_rectangles(writer, rectangles)};
    tables.cluts = put_cluts(writer, cluts);
    struct bytes mappings = {0};
    begin_array(writer);
    for (int i = 0; i < art->material_count; i++) {
        const int frames = is_rough(writer, ROUGH_ANIMATED) && i % 3 == 0 ? 3 : 1;
        for (int is_clut = 0; is_clut < 2; is_clut++) {
            put32(&mappings, (int64_t)out->size);
            put32(&mappings, frames);
            for (int k = i; k < i + frames; k++)
                put32(out, is_clut ? cluts[art->materials[k % art->material_count].palette]
                                   : rectangles[k % art->material_count]);
        }
        put32(&mappings,
              0x80000000 | (uint32_t)(i << 8 | page_at(writer, i, PAGE_IN_MAPPING_AT_16)));
        if (writer->layout->mapping_size == 24)
            put32(&mappings, 0x10000);
    }
    tables.mappings = (struct written_table){begin_array(writer), art->material_count};
    put_bytes(out, mappings);
    return tables;
}
