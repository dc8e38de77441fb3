/* The materials of a PC track, and the map from a road's cells to them. */
#include "writer/model_writer.h"

static int material_count(const struct model_writer *writer)
{
    const struct art *art = writer->design->art;
    if (is_rough(writer, ROUGH_PC_RECTANGLES))
        return art->material_count;
    return art->page_count * (is_rough(writer, ROUGH_MATERIALS_APART) ? 2 : 1);
}

/*
 * The stored material for one of the design's. Under ROUGH_MATERIALS_APART each page has two, and
 * strips name the one past the bank: a byte that could as well be a page counts as a page.
 */
static int stored_material(const struct model_writer *writer, int material, bool takes_lower)
{
    const struct art *art = writer->design->art;
    const int page = art->materials[material].page;
    if (is_rough(writer, ROUGH_PC_RECTANGLES))
        return art->material_count - 1 - material;
    if (!is_rough(writer, ROUGH_MATERIALS_APART))
        return page;
    return takes_lower ? (page + art->page_count - 1) % art->page_count
                       : 2 * art->page_count - 1 - page;
}

static struct material_design look_of_stored(const struct model_writer *writer, int stored)
{
    const struct art *art = writer->design->art;
    if (is_rough(writer, ROUGH_PC_RECTANGLES))
        return art->materials[art->material_count - 1 - stored];
    if (!is_rough(writer, ROUGH_MATERIALS_APART))
        return (struct material_design){.page = stored};
    return (struct material_design){.page = stored < art->page_count
                                                ? (stored + 1) % art->page_count
                                                : 2 * art->page_count - 1 - stored};
}

int pc_strip_byte(const struct model_writer *writer, int material)
{
    const struct art *art = writer->design->art;
    if (material == LOOK_PAST_BANK)
        return art->page_count + 1;
    return writer->layout->strips_name_materials ? stored_material(writer, material, false)
                                                 : art->materials[material].page;
}

int pc_road_entry(const struct model_writer *writer, int material)
{
    const struct design *design = writer->design;
    for (int i = 0; i < design->road_material_count; i++)
        if (design->road_materials[i] == material)
            return i;
    return material;
}

/* One value, beside constants. */
static uint32_t put_lookup(struct model_writer *writer, struct lookup_form form,
                           enum field_name field, int64_t value)
{
    const uint32_t record = (uint32_t)writer->out.size;
    for (int i = 0; i < form.size / 4; i++)
        put32(&writer->out, i % 2 ? 0x01000100 : 0);
    set32(&writer->out, record + (size_t)form.value, is_kept(writer, field) ? value : 0);
    return record;
}

struct written_table put_pc_materials(struct model_writer *writer)
{
    const struct written_layout *layout = writer->layout;
    const struct written_table table = {begin_array(writer), material_count(writer)};
    for (int i = 0; i < table.count; i++) {
        const struct material_design look = look_of_stored(writer, i);
        const size_t record = put_lookup(writer, layout->material, MATERIAL_PAGE, look.page);
        if (is_rough(writer, ROUGH_PC_RECTANGLES)) {
            const size_t rectangle = record + (size_t)layout->material_rectangle;
            set32(&writer->out, rectangle, look.x | look.y << 16);
            set32(&writer->out, rectangle + 4, look.width | look.height << 16);
        }
    }
    return table;
}

struct written_table put_pc_road_map(struct model_writer *writer, struct written_table materials)
{
    const struct design *design = writer->design;
    const struct written_layout *layout = writer->layout;
    const bool is_short = design->road_material_count;
    const int count = is_short ? design->road_material_count : design->art->material_count;
    int64_t values[MOST_MATERIALS] = {0};
    begin_array(writer);
    for (int i = 0; i < count; i++) {
        values[i] = is_short ? stored_material(writer, design->road_materials[i], false)
                             : stored_material(writer, i, i % 2);
        if (layout->road_map_pointers >= 1)
            values[i] = materials.at + values[i] * layout->material.size;
        if (layout->road_map_pointers == 2)
            values[i] = put32(&writer->out, values[i]);
    }
    const struct written_table table = {begin_array(writer), count};
    for (int i = 0; i < count; i++)
        put_lookup(writer, layout->road_map, ROAD_MAP_MATERIAL, values[i]);
    return table;
}
