#include "model/materials.h"

#include "asset/image.h"
#include "base/limits.h"

enum { MAPPING_RECTANGLES = 0, MAPPING_CLUTS = 8, CLUT_X = 0, CLUT_Y = 2, TEXELS_A_WORD = 4 };

/* `pair` is the pointer and count of an array of pointers. */
static uint32_t first_frame(struct span bytes, uint64_t pair, uint32_t size)
{
    const uint32_t frames = span_u32(bytes, pair);
    const uint32_t count = span_u32(bytes, pair + 4);
    const uint32_t target = span_u32(bytes, frames);
    return frames && count && frames % 4 == 0 && span_holds(bytes, frames, count, 4) &&
                   target % 2 == 0 && span_has(bytes, target, size)
               ? target
               : 0;
}

bool mapping_follow(struct span bytes, uint64_t at, struct mapping *mapping)
{
    *mapping = (struct mapping){
        .at = (uint32_t)at,
        .rectangle_at = first_frame(bytes, at + MAPPING_RECTANGLES, RECTANGLE_BYTES),
        .clut_at = first_frame(bytes, at + MAPPING_CLUTS, CLUT_BYTES),
    };
    if (!mapping->clut_at || mapping->clut_at == mapping->rectangle_at)
        mapping->rectangle_at = 0;
    return mapping->rectangle_at != 0;
}

uint32_t mapping_frame_count(struct span bytes, const struct mapping *mapping)
{
    return (uint32_t)max_size(span_u32(bytes, (uint64_t)mapping->at + MAPPING_RECTANGLES + 4),
                              span_u32(bytes, (uint64_t)mapping->at + MAPPING_CLUTS + 4));
}

static uint32_t frame_target(struct span bytes, uint64_t pair, uint32_t frame)
{
    const uint64_t count = max_size(span_u32(bytes, pair + 4), 1);
    return span_u32(bytes, span_u32(bytes, pair) + 4 * (frame % count));
}

struct mapping mapping_at_frame(const struct survey *survey, struct mapping mapping, uint32_t frame)
{
    mapping.rectangle_at =
        frame_target(survey->bytes, (uint64_t)mapping.at + MAPPING_RECTANGLES, frame);
    mapping.clut_at = frame_target(survey->bytes, (uint64_t)mapping.at + MAPPING_CLUTS, frame);
    mapping.rectangle = rectangle_read(survey, &mapping);
    return mapping;
}

static void claim_frames(struct survey *survey, uint64_t pair, uint32_t size)
{
    const uint32_t frames = span_u32(survey->bytes, pair);
    claim(survey->claims, frames, 4 * (uint64_t)span_u32(survey->bytes, pair + 4));
    claim(survey->claims, span_u32(survey->bytes, frames), size);
}

const char *mappings_read(struct survey *survey)
{
    const bool is_pc = survey->format->game == VR2_PC;
    struct records *table = &survey->mapping_records;
    const char *misfit = is_pc ? table_read(survey, ROOT_MATERIALS, RECORD_MATERIAL, table)
                               : table_read(survey, ROOT_MAPPINGS, RECORD_MAPPING, table);
    if (misfit || table->count > LIMIT_MATERIALS)
        return misfit ? misfit : too_many_materials;
    struct mapping *mappings = ARENA_NEW(survey->arena, struct mapping, table->count);
    size_t broken = 0;
    for (size_t i = 0; i < table->count; i++) {
        mappings[i] = (struct mapping){.at = table->at[i], .rectangle_at = table->at[i]};
        if (!is_pc && !mapping_follow(survey->bytes, table->at[i], &mappings[i])) {
            if (2 * ++broken >= table->count)
                return "the material mappings do not lead to rectangles and palettes";
            continue;
        }
        if (!is_pc) {
            claim_frames(survey, table->at[i] + MAPPING_RECTANGLES, RECTANGLE_BYTES);
            claim_frames(survey, table->at[i] + MAPPING_CLUTS, CLUT_BYTES);
        }
        mappings[i].rectangle = rectangle_read(survey, &mappings[i]);
    }
    survey->mappings = mappings;
    return NULL;
}

struct rectangle rectangle_read(const struct survey *survey, const struct mapping *mapping)
{
    const struct place *place = place_of(survey->layout, RECTANGLE);
    const struct span record =
        span_from(survey->bytes, (uint64_t)mapping->rectangle_at + place->offset);
    const uint32_t unit = place->form.choice == CHOICE_WORDS ? TEXELS_A_WORD : 1;
    const struct rectangle rectangle = {span_u16(record, 0) * unit, span_u16(record, 2),
                                        span_u16(record, 4) * unit, span_u16(record, 6)};
    /* A track's rectangles count from their page, and a car's from the corner of its upload. */
    const bool is_usable = place->width && mapping->rectangle_at && rectangle.height &&
                           rectangle.width <= PAGE_SIDE && rectangle.height <= PAGE_SIDE &&
                           rectangle.y < PAGE_SIDE &&
                           (rectangle.x < PAGE_SIDE || !survey->format->is_track);
    return is_usable ? rectangle : (struct rectangle){0};
}

uint32_t page_read(struct survey *survey, const struct mapping *mapping)
{
    const bool in_rectangle =
        place_of(survey->layout, MATERIAL_PAGE)->form.record == RECORD_RECTANGLE;
    return field_value(survey, MATERIAL_PAGE, in_rectangle ? mapping->rectangle_at : mapping->at);
}

uint32_t clut_column(struct span bytes, uint32_t clut_at)
{
    return span_u16(bytes, (uint64_t)clut_at + CLUT_X) / PALETTE_WORDS;
}

uint32_t clut_row(struct span bytes, uint32_t clut_at)
{
    return span_u16(bytes, (uint64_t)clut_at + CLUT_Y);
}

uint32_t road_map_material(struct survey *survey, uint32_t entry)
{
    if (entry >= survey->road_map.count)
        return NO_OWNER;
    const enum choice choice = choice_of(survey->layout, ROAD_MAP_MATERIAL);
    const uint32_t value = field_value(survey, ROAD_MAP_MATERIAL, survey->road_map.at[entry]);
    if (choice == CHOICE_INDEX)
        return value < survey->mapping_records.count ? value : NO_OWNER;
    return table_index(&survey->mapping_records, record_size(survey->layout, RECORD_MATERIAL),
                       choice == CHOICE_POINTER ? value : span_u32(survey->bytes, value));
}
