#include "model/roads.h"

#include "model/runs.h"

enum {
    ROAD_ROWS = 0,
    ROAD_COLUMNS = 1,
    ROAD_CELLS = 2,
    ROAD_PROFILE = 4,
    NFS5_TWO_BIT_DATA = 8,
    VR2_MATERIALS = 0x10,
    PSX_STREAMS = 0x18,
    PC_UVS = 0x1C,
    NFS5_SPLIT = 0x24
};
enum { PROFILE_REVERSED = 0x10000, PSX_CELL_BYTES = 8, PC_CELL_BYTES = 32, USUAL_COLUMNS = 9 };

/* The pointer at `field`, or 0 unless that many bytes are there. */
static uint32_t array_at(struct span bytes, uint64_t field, uint64_t length)
{
    return span_has(bytes, span_u32(bytes, field), length) ? span_u32(bytes, field) : 0;
}

struct road road_read(const struct survey *survey, uint32_t at)
{
    const struct span bytes = survey->bytes;
    const struct span record = span_from(bytes, at);
    const struct road_format *format = &survey->format->road;
    struct road road = {
        .at = at,
        .rows = span_u8(record, ROAD_ROWS),
        .columns = span_u8(record, ROAD_COLUMNS),
        .is_reversed = span_u32(record, ROAD_PROFILE) & PROFILE_REVERSED,
        .colours = span_u32(record, format->colours),
        .owner = NO_OWNER,
    };
    road.positions = array_at(bytes, (uint64_t)at + format->positions,
                              (uint64_t)road.rows * road.columns * vertex_size(survey->format));
    road.surfaces = array_at(bytes, (uint64_t)at + format->surfaces, road_cells(&road));
    /* The stored count is one byte, so it holds only modulo 256. */
    if (road.rows >= 2 && road.columns >= 2 && road.positions &&
        span_u8(record, ROAD_CELLS) == road_cells(&road) % 256)
        return road;
    return (struct road){
        .at = at, .is_unsound = road.rows > 1 || span_u8(record, ROAD_CELLS), .owner = NO_OWNER};
}

const char *roads_read(struct survey *survey)
{
    const char *misfit = table_read(survey, ROOT_ROADS, RECORD_ROAD, &survey->road_records);
    if (misfit)
        return misfit;
    survey->roads = ARENA_NEW(survey->arena, struct road, survey->road_records.count);
    for (size_t i = 0; i < survey->road_records.count; i++) {
        const struct road road = survey->roads[i] = road_read(survey, survey->road_records.at[i]);
        claim(survey->claims, road.positions,
              (uint64_t)road.rows * road.columns * vertex_size(survey->format));
        claim(survey->claims, road.surfaces, road.surfaces ? road_cells(&road) : 0);
        const uint32_t two_bit_data = span_u32(survey->bytes, road.at + NFS5_TWO_BIT_DATA);
        if (survey->format->game == NFS5 && two_bit_data)
            claim(survey->claims, two_bit_data, (road_cells(&road) + 3) / 4);
    }
    return NULL;
}

const uint32_t *road_owners_read(struct survey *survey)
{
    const struct records *roads = &survey->road_records;
    const enum choice choice = choice_of(survey->layout, OBJECT_ROAD);
    const bool is_pointer = choice != CHOICE_INDEX && choice != CHOICE_PARALLEL;
    uint32_t *owners = memset(ARENA_NEW(survey->arena, uint32_t, roads->count), 0xFF,
                              roads->count * sizeof *owners);
    spend(survey, roads->count / 16);
    for (uint32_t i = 0; i < survey->objects.count; i++) {
        const uint32_t value = field_value(survey, OBJECT_ROAD, survey->objects.at[i]);
        const uint32_t road =
            is_pointer ? table_index(roads, record_size(survey->layout, RECORD_ROAD), value)
            : choice == CHOICE_INDEX ? value
                                     : i;
        if (road < roads->count && owners[road] == NO_OWNER)
            owners[road] = i;
        else if (format_leaves_open(survey->format, OBJECT_ROAD) &&
                 (is_pointer ? value != 0 : choice == CHOICE_INDEX))
            return NULL;
    }
    return owners;
}

static uint32_t stream_cells(const struct road *road, const struct road_paint *paint, size_t stream)
{
    if (!paint->uvs[1])
        return stream ? 0 : road_cells(road);
    const uint32_t left = (road->rows - 1) * paint->split;
    return (stream == 0) != road->is_reversed ? left : road_cells(road) - left;
}

/* The halves are stated only for nine columns. Streams that lie back to back tell any other. */
static uint32_t vr2_split(const struct road *road, const struct road_paint *paint)
{
    const size_t lower = paint->uvs[1] < paint->uvs[0];
    const uint32_t distance = paint->uvs[!lower] - paint->uvs[lower];
    const uint32_t column_bytes = (road->rows - 1) * PSX_CELL_BYTES;
    const uint32_t columns = distance / column_bytes;
    if (road->columns == USUAL_COLUMNS || distance % column_bytes || columns >= road->columns - 1)
        return road->columns % 2 ? road->columns / 2 : UINT32_MAX;
    return (lower == 0) != road->is_reversed ? columns : road->columns - 1 - columns;
}

static bool streams_fit(const struct survey *survey, const struct road *road,
                        const struct road_paint *paint)
{
    const bool is_nfs5 = survey->format->game == NFS5;
    if (paint->uvs[1] ? paint->split >= road->columns
                      : is_nfs5 && paint->split != 0 && paint->split != road->columns - 1)
        return false;
    for (size_t i = 0; i < 2 && paint->uvs[i]; i++) {
        const uint32_t cells = stream_cells(road, paint, i);
        if (!span_holds(survey->bytes, paint->uvs[i], cells, PSX_CELL_BYTES))
            return false;
        /* An NFS5 stream's two pointers lie eight bytes a cell apart. */
        if (is_nfs5 && ((paint->materials[i] - paint->uvs[i]) / PSX_CELL_BYTES != cells ||
                        !span_has(survey->bytes, paint->materials[i], cells)))
            return false;
    }
    return is_nfs5 || paint->materials[0];
}

struct road_paint road_paint_read(const struct survey *survey, const struct road *road)
{
    const struct span bytes = survey->bytes;
    const enum game game = survey->format->game;
    const uint64_t cells = road_cells(road);
    struct road_paint paint = {0};
    if (!cells)
        return paint;
    paint.materials[0] = array_at(bytes, road->at + VR2_MATERIALS, 2 * cells);
    if (game == VR2_PC) {
        paint.uvs[0] = array_at(bytes, road->at + PC_UVS, cells * PC_CELL_BYTES);
        return paint.materials[0] ? paint : (struct road_paint){0};
    }
    const bool is_indirect = choice_of(survey->layout, ROAD_STREAMS) == CHOICE_INDIRECT;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t at = span_u32(bytes, road->at + PSX_STREAMS + 4 * i);
        paint.uvs[i] = at && is_indirect ? span_u32(bytes, at) : at;
        if (game == NFS5)
            paint.materials[i] = span_u32(bytes, (uint64_t)at + 4);
    }
    paint.split = game == NFS5 ? span_u8(bytes, road->at + NFS5_SPLIT) : vr2_split(road, &paint);
    return streams_fit(survey, road, &paint) ? paint : (struct road_paint){0};
}

void road_paint_claim(struct survey *survey, const struct road *road,
                      const struct road_paint *paint)
{
    const enum game game = survey->format->game;
    for (size_t i = 0; i < 2 && paint->uvs[i]; i++) {
        const uint64_t cells = stream_cells(road, paint, i);
        claim(survey->claims, paint->uvs[i],
              cells * (game == VR2_PC ? PC_CELL_BYTES : PSX_CELL_BYTES));
        claim(survey->claims, paint->materials[i],
              game == NFS5 ? cells : (uint64_t)road_cells(road) * (i ? 0 : 2));
    }
}

uint32_t psx_cell_read(const struct survey *survey, const struct road *road,
                       const struct road_paint *paint, uint32_t cell, struct uvs *local)
{
    /* The offset of the pair for each grid corner: forward and reversed, in the
     * right and the left half. */
    static const uint8_t orders[2][2][4] = {{{4, 6, 2, 0}, {6, 4, 0, 2}},
                                            {{2, 0, 4, 6}, {0, 2, 6, 4}}};
    const bool is_nfs5 = survey->format->game == NFS5;
    const bool is_single = !paint->uvs[1];
    const uint32_t across = road->columns - 1;
    const uint32_t row = cell / across;
    const uint32_t column = cell % across;
    /* V-Rally 2's twin roads are ordered like the half that a second stream feeds. */
    const bool is_left = is_single && !is_nfs5 ? road->is_reversed : column < paint->split;
    const size_t stream = !is_single && is_left == road->is_reversed;
    uint32_t packet = is_single ? cell
                      : is_left ? row * paint->split + column
                                : row * (across - paint->split) + column - paint->split;
    if (road->is_reversed)
        packet = stream_cells(road, paint, stream) - 1 - packet;

    const struct uvs turned =
        uvs_read(survey->bytes, paint->uvs[stream] + (uint64_t)packet * PSX_CELL_BYTES,
                 orders[road->is_reversed][is_left], 4);
    const uint32_t material =
        is_nfs5 ? span_u8(survey->bytes, (uint64_t)paint->materials[stream] + packet)
                : span_u16(survey->bytes, paint->materials[0] + 2 * (uint64_t)cell);
    *local =
        uvs_localise(turned, rectangle_of(survey, material), choice_of(survey->layout, ROAD_UVS));
    return material;
}

uint32_t pc_cell_read(const struct survey *survey, const struct road_paint *paint, uint32_t cell,
                      float u[4], float v[4])
{
    static const uint64_t stored_pair[4] = {0, 2, 1, 3};
    for (size_t i = 0; i < 4; i++) {
        const uint64_t at = paint->uvs[0] + (uint64_t)cell * PC_CELL_BYTES + 8 * stored_pair[i];
        u[i] = span_f32(survey->bytes, at);
        v[i] = span_f32(survey->bytes, at + 4);
    }
    return span_u16(survey->bytes, paint->materials[0] + 2 * (uint64_t)cell);
}
