#include "format/road.h"

#include "layout/owners.h"

enum { ROAD_ROWS = 0, ROAD_COLUMNS = 1, ROAD_CELLS = 2, ROAD_PROFILE = 4 };

struct chunks chunks_of(struct solver *solver, struct records objects)
{
    const struct chunks chunks = {objects, ARENA_NEW(solver->scratch, struct vec3, objects.count),
                                  ARENA_NEW(solver->scratch, struct box, objects.count)};
    for (size_t i = 0; i < objects.count; i++)
        chunks.bounds[i] = box_empty();
    return chunks;
}

bool road_is_sound(struct span bytes, const struct road_format *format, uint32_t at)
{
    const uint32_t rows = span_u8(bytes, (uint64_t)at + ROAD_ROWS);
    const uint32_t columns = span_u8(bytes, (uint64_t)at + ROAD_COLUMNS);
    const uint32_t positions = span_u32(bytes, (uint64_t)at + format->positions);
    /* The stored count is one byte, so it holds only modulo 256. */
    return rows >= 2 && columns >= 2 &&
           span_u8(bytes, (uint64_t)at + ROAD_CELLS) == (rows - 1) * (columns - 1) % 256 &&
           positions &&
           span_has(bytes, positions, vertex_bytes(format->vertex_format, rows * columns));
}

static uint32_t pointer_of(const struct solver *solver, const struct road *road, uint32_t offset)
{
    return span_u32(solver->bytes, road->at + offset);
}

static struct vec3 vertex_of(const struct solver *solver, const struct roads *roads,
                             const struct road *road, uint32_t index)
{
    return read_vertex(solver->bytes, roads->format->vertex_format,
                       pointer_of(solver, road, roads->format->positions), index);
}

struct roads roads_read(struct model_job *job, const struct road_format *format,
                        struct records records)
{
    struct solver *solver = &job->solver;
    const struct roads roads = {format, records,
                                ARENA_NEW(solver->scratch, struct road, records.count)};
    size_t unsound = 0;
    for (size_t i = 0; i < records.count; i++) {
        const uint32_t at = records.at[i];
        struct road *road = &roads.items[i];
        *road = (struct road){
            .at = at, .profile = span_u32(solver->bytes, at + ROAD_PROFILE), .owner = NO_OWNER};
        if (!road_is_sound(solver->bytes, format, at)) {
            unsound += span_u8(solver->bytes, at + ROAD_ROWS) > 1 ||
                       span_u8(solver->bytes, at + ROAD_CELLS);
            continue;
        }
        road->rows = span_u8(solver->bytes, at + ROAD_ROWS);
        road->columns = span_u8(solver->bytes, at + ROAD_COLUMNS);
        solver_spend(solver, road_cells(road));
        solver_claim(solver, pointer_of(solver, road, format->positions),
                     vertex_bytes(format->vertex_format, road->rows * road->columns));
        if (pointer_of(solver, road, format->surfaces))
            solver_claim(solver, pointer_of(solver, road, format->surfaces), road_cells(road));
    }
    report_layer(job->report, "road", BASIS_STATED);
    if (unsound) {
        struct error why;
        fail(&why, CAUSE_MALFORMED,
             "%zu of %zu road records contradict their own counts or bounds, and are left out",
             unsound, records.count);
        report_gap(job->report, "road", &why);
    }
    return roads;
}

void roads_find_owners(struct model_job *job, struct roads *roads, const struct chunks *chunks)
{
    struct solver *solver = &job->solver;
    const size_t count = roads->records.count;
    struct road_ends *ends = ARENA_NEW(solver->scratch, struct road_ends, count);
    uint32_t *owners = ARENA_NEW(solver->scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const struct road *road = &roads->items[i];
        if (!road->rows)
            continue;
        const uint32_t last_row = (road->rows - 1) * road->columns;
        const struct vec3 left = vertex_of(solver, roads, road, 0);
        const struct vec3 right = vertex_of(solver, roads, road, road->columns - 1);
        ends[i] = (struct road_ends){
            vec3_middle(left, right),
            vec3_middle(vertex_of(solver, roads, road, last_row),
                        vertex_of(solver, roads, road, last_row + road->columns - 1)),
            vec3_length(vec3_sub(left, right)),
        };
    }
    struct error why;
    report_layer(job->report, "road", BASIS_SOLVED);
    if (count && !road_owners_solve(solver, &chunks->objects, chunks->origins, &roads->records,
                                    ends, owners, &why)) {
        report_gap(job->report, "road", &why);
        roads->records.count = 0;
    }
    for (size_t i = 0; i < roads->records.count; i++)
        roads->items[i].owner = owners[i];
}

/* NFS5 does not state the size of a colour. Only room that fits one size exactly tells it. */
static uint32_t colour_bytes(struct solver *solver, const struct road_format *format,
                             const struct road *road)
{
    const uint32_t at = pointer_of(solver, road, format->colours);
    const uint32_t count = road->rows * road->columns;
    uint32_t size = format->colour_format == COLOURS_RGBA8 ? 4 : 2;
    if (format->colour_format == COLOURS_BY_ROOM) {
        const uint32_t room = solver_room(solver, at, 4 * count + 4);
        size = room == 4 * count ? 4 : room >= 2 * count && room < 4 * count ? 2 : 0;
    }
    if (!at || !span_holds(solver->bytes, at, count, size))
        return 0;
    solver_claim(solver, at, (uint64_t)count * size);
    /* Colours that are all zero are left for the loader to fill in. */
    for (uint32_t i = 0; i < count * size; i++)
        if (solver->bytes.data[at + i])
            return size;
    return 0;
}

static void read_colour(struct span bytes, uint64_t at, uint32_t size, uint8_t colour[3])
{
    for (uint32_t i = 0; i < 3; i++)
        colour[i] = size == 4   ? span_u8(bytes, at + i)
                    : size == 2 ? widen_5_bits((uint32_t)span_u16(bytes, at) >> 5 * i)
                                : 255;
}

static void add_road(struct model_job *job, const struct roads *roads, size_t number,
                     struct chunks *chunks, cell_painter *paint, void *context)
{
    struct solver *solver = &job->solver;
    const struct road *road = &roads->items[number];
    const uint32_t colour_size = colour_bytes(solver, roads->format, road);
    const uint32_t colours = pointer_of(solver, road, roads->format->colours);
    const uint32_t surfaces = pointer_of(solver, road, roads->format->surfaces);
    const bool has_surfaces = surfaces && span_has(solver->bytes, surfaces, road_cells(road));
    builder_object(&job->builder, arena_format(solver->scratch, "road_%03zu", number),
                   IS_ROAD | (colour_size ? HAS_COLOURS : 0) | (has_surfaces ? HAS_SURFACES : 0));
    const uint32_t first = (uint32_t)job->builder.draft.position_count;
    for (uint32_t i = 0; i < road->rows * road->columns; i++) {
        const struct vec3 local = vertex_of(solver, roads, road, i);
        box_include(&chunks->bounds[road->owner], local);
        builder_position(&job->builder, vec3_add(local, chunks->origins[road->owner]));
    }
    for (uint32_t cell = 0; cell < road_cells(road); cell++) {
        const uint32_t top_left = cell + cell / (road->columns - 1);
        struct corner corners[4];
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t vertex = top_left + i % 2 + i / 2 * road->columns;
            corners[i] =
                (struct corner){.position = first + vertex,
                                .normal = NO_INDEX,
                                .surface = span_u8(solver->bytes, (uint64_t)surfaces + cell)};
            read_colour(solver->bytes, colours + (uint64_t)vertex * colour_size, colour_size,
                        corners[i].colour);
        }
        const uint32_t material = paint(job, road, cell, corners, context);
        builder_face(&job->builder, corners, 4, material);
    }
    report_count(job->report, "roads", 1);
    report_count(job->report, "road_cells", road_cells(road));
}

void roads_add(struct model_job *job, const struct roads *roads, struct chunks *chunks,
               cell_painter *paint, void *context)
{
    size_t unowned = 0;
    for (size_t i = 0; i < roads->records.count; i++) {
        if (roads->items[i].rows && roads->items[i].owner != NO_OWNER)
            add_road(job, roads, i, chunks, paint, context);
        else
            unowned += roads->items[i].rows != 0;
    }
    if (unowned) {
        struct error why;
        fail(&why, CAUSE_UNRESOLVED,
             "%zu roads belong to no object, so they have no place and are left out", unowned);
        report_gap(job->report, "road", &why);
    }
}
