#include "format/psx_road.h"

enum { PROFILE_REVERSED = 0x10000 };

struct cell {
    uint32_t material;
    struct uvs local; /* TL, TR, BL, BR */
};

uint32_t road_stream_cells(const struct road *road, const struct road_streams *streams,
                           size_t stream)
{
    if (!streams->uvs[1])
        return stream ? 0 : road_cells(road);
    const uint32_t left = (road->rows - 1) * streams->split;
    const bool feeds_left = (stream == 0) == !(road->profile & PROFILE_REVERSED);
    return feeds_left ? left : road_cells(road) - left;
}

static struct cell read_cell(const struct model_job *job, const struct road *road,
                             const struct road_streams *streams, uint32_t number)
{
    /* The stored pair for each grid corner, by direction and by stream. */
    static const uint8_t orders[2][2][4] = {{{3, 2, 0, 1}, {2, 3, 1, 0}},
                                            {{1, 0, 2, 3}, {0, 1, 3, 2}}};
    const struct span bytes = job->solver.bytes;
    const struct rectangles *rectangles = &job->materials.rectangles;
    const bool reversed = road->profile & PROFILE_REVERSED;
    const bool is_twin = !streams->uvs[1];
    const uint32_t across = road->columns - 1;
    const uint32_t row = number / across;
    const uint32_t column = number % across;
    const bool is_left = column < streams->split;
    const size_t stream = !is_twin && is_left == reversed;
    uint32_t packet = is_twin   ? number
                      : is_left ? row * streams->split + column
                                : row * (across - streams->split) + column - streams->split;
    if (reversed)
        packet = road_stream_cells(road, streams, stream) - 1 - packet;

    /* A twin road's only stream is ordered like another's second. */
    const uint8_t *order = orders[reversed][is_twin ? 1 : stream];
    const struct uvs stored =
        uv_read(bytes, streams->uvs[stream] + (uint64_t)packet * CELL_UV_BYTES, 2, 4);
    struct cell cell = {.local.count = 4};
    for (size_t i = 0; i < 4; i++) {
        cell.local.u[i] = stored.u[order[i]];
        cell.local.v[i] = stored.v[order[i]];
    }
    cell.material = streams->grid_materials
                        ? span_u16(bytes, streams->grid_materials + 2 * (uint64_t)number)
                        : span_u8(bytes, (uint64_t)streams->materials[stream] + packet);
    if (cell.material < rectangles->count)
        cell.local = uv_localise(cell.local, rectangles->items[cell.material], streams->origin);
    return cell;
}

size_t road_cells_inside(struct model_job *job, const struct road *road,
                         const struct road_streams *streams, uint64_t *digest)
{
    const struct rectangles *rectangles = &job->materials.rectangles;
    if (!road->rows || !streams->uvs[0])
        return 0;
    for (size_t i = 0; i < 2; i++)
        if (!span_holds(job->solver.bytes, streams->uvs[i], road_stream_cells(road, streams, i),
                        CELL_UV_BYTES))
            return 0;
    size_t inside = 0;
    solver_spend(&job->solver, road_cells(road));
    for (uint32_t i = 0; i < road_cells(road); i++) {
        const struct cell cell = read_cell(job, road, streams, i);
        inside += cell.material < rectangles->count &&
                  uv_fit(&cell.local, rectangles->items[cell.material]) > 0;
        *digest = digest_add(*digest,
                             (uint64_t)(uint32_t)cell.local.u[0] << 32 | (uint32_t)cell.local.v[0]);
    }
    return inside;
}

struct painting {
    const struct roads *roads;
    const struct road_streams *streams;
    const struct error *why_unusable;
};

static uint32_t paint_cell(struct model_job *job, const struct road *road, uint32_t number,
                           struct corner *corners, void *context)
{
    const struct painting *painting = context;
    const struct road_streams *streams = &painting->streams[road - painting->roads->items];
    if (!streams->uvs[0]) {
        model_bare_faces(
            job, job->materials.rectangles.count ? painting->why_unusable : &job->materials.why, 1);
        return builder_untextured(&job->builder);
    }
    const struct cell cell = read_cell(job, road, streams, number);
    return model_paint(job, cell.material, &cell.local, corners);
}

void psx_roads_add(struct model_job *job, const struct roads *roads,
                   const struct road_streams *streams, struct chunks *chunks,
                   const struct error *why_unusable)
{
    for (size_t i = 0; i < roads->records.count; i++) {
        const struct road *road = &roads->items[i];
        if (streams[i].grid_materials)
            solver_claim(&job->solver, streams[i].grid_materials, 2 * (uint64_t)road_cells(road));
        for (size_t k = 0; k < 2 && streams[i].uvs[k]; k++) {
            const uint32_t cells = road_stream_cells(road, &streams[i], k);
            solver_claim(&job->solver, streams[i].uvs[k], (uint64_t)cells * CELL_UV_BYTES);
            solver_claim(&job->solver, streams[i].materials[k],
                         streams[i].materials[k] ? cells : 0);
        }
    }
    struct painting painting = {roads, streams, why_unusable};
    roads_add(job, roads, chunks, paint_cell, &painting);
}
