/* V-Rally 2 PC tracks, version 0x24. */
#include "base/text.h"
#include "format/pc_pages.h"
#include "format/scenery.h"
#include "format/strips.h"
#include "layout/lookup.h"
#include "layout/owners.h"
#include "layout/root.h"

enum {
    ROOT_GROUPS = 4,
    ROOT_ROADS = 0xC,
    ROOT_OBJECTS = 0x14,
    ROOT_MATERIALS = 0x1C,
    ROOT_ROAD_MAP = 0x24,
    ROOT_BYTES = 0x4C
};
enum {
    OBJECT_FIRST_GROUP = 0xC,
    OBJECT_SECOND_GROUP = 0x10,
    OBJECT_ORIGIN = 0x18,
    OBJECT_W = 0x24,
    OBJECT_NAME = 0xEC,
    OBJECT_BYTES = 0x128
};
enum { GROUP_BYTES = 16, MESH_TABLE_HEADER = 4, MESH_BYTES = 0x28 };
enum { ROAD_MATERIALS = 0x10, ROAD_UVS = 0x1C, CELL_UV_FLOATS = 32 };

static const struct road_format road_format = {
    .stride = 0x20,
    .positions = 8,
    .colours = 0xC,
    .surfaces = 0x18,
    .vertex_format = VERTICES_FLOAT,
    .colour_format = COLOURS_RGBA8,
};

struct track {
    struct pc_pages *pages;
    /* Neither table's stride or fields are stated. One with no count did not resolve. */
    struct lookup page_of_material, material_of_cell;
    bool strips_name_materials, strips_name_pages;
    struct error why_roads, why_scenery;
};

static bool recognise(struct solver *solver)
{
    const struct table objects = read_table(solver->bytes, ROOT_OBJECTS);
    return objects.at && objects.count &&
           span_holds(solver->bytes, objects.at, objects.count, OBJECT_BYTES) &&
           span_f32(solver->bytes, (uint64_t)objects.at + OBJECT_W) == 1;
}

static void read_run(struct solver *solver, struct run *run, bool with_faces)
{
    const struct strips strips = strips_read(solver, run->descriptor, true);
    run->state = strips.state;
    run->at = strips.at;
    run->bytes = strips.state == RUN_DRAWN ? strips.bytes : 0;
    if (with_faces && strips.state == RUN_DRAWN) {
        run->faces = ARENA_NEW(solver->scratch, struct face, strips.triangles);
        run->count = strips_faces(solver->bytes, &strips, run->faces);
    }
}

static uint32_t road_array(const struct solver *solver, const struct road *road, uint32_t offset,
                           uint32_t stride)
{
    const uint32_t at = span_u32(solver->bytes, road->at + offset);
    return span_holds(solver->bytes, at, road_cells(road), stride) ? at : 0;
}

static void claim_road_arrays(struct solver *solver, const struct roads *roads)
{
    static const uint32_t arrays[][2] = {{ROAD_MATERIALS, 2}, {ROAD_UVS, CELL_UV_FLOATS}};
    for (const struct road *road = roads->items; road < roads->items + roads->records.count;
         road++) {
        for (size_t i = 0; i < COUNT_OF(arrays); i++) {
            const uint32_t at = road_array(solver, road, arrays[i][0], arrays[i][1]);
            solver_claim(solver, at, at ? (uint64_t)road_cells(road) * arrays[i][1] : 0);
        }
    }
}

static uint32_t paint_cell(struct model_job *job, const struct road *road, uint32_t cell,
                           struct corner *corners, void *context)
{
    static const uint32_t stored_pair[4] = {0, 2, 1, 3};
    struct track *track = context;
    const struct span bytes = job->solver.bytes;
    const uint32_t uvs = road_array(&job->solver, road, ROAD_UVS, CELL_UV_FLOATS);
    const uint32_t ids = road_array(&job->solver, road, ROAD_MATERIALS, 2);
    for (size_t i = 0; uvs && i < 4; i++) {
        corners[i].u = span_f32(bytes, uvs + cell * CELL_UV_FLOATS + 8 * stored_pair[i]);
        corners[i].v = span_f32(bytes, uvs + cell * CELL_UV_FLOATS + 8 * stored_pair[i] + 4);
    }
    const uint32_t id = span_u16(bytes, ids + 2 * cell);
    if (!uvs || !ids || id >= track->material_of_cell.count)
        return pc_unbound_material(job, &track->why_roads, 1);
    return pc_page_material(job, track->pages,
                            track->page_of_material.values[track->material_of_cell.values[id]], 1);
}

static void add_run(struct model_job *job, const struct run *run, uint32_t first_position,
                    void *context)
{
    struct track *track = context;
    const struct strips strips = strips_describe(job->solver.bytes, run->descriptor, true);
    uint32_t material = 0;
    if (!strips.textured)
        material = builder_black(&job->builder);
    else if (track->strips_name_materials)
        material = pc_page_material(job, track->pages, track->page_of_material.values[strips.page],
                                    run->count);
    else if (track->strips_name_pages)
        material = pc_page_material(job, track->pages, strips.page, run->count);
    else
        material = pc_unbound_material(job, &track->why_scenery, run->count);
    strips_add(job, &strips, &(struct strip_vertices){.first_position = first_position}, material);
}

static bool solve_table(struct solver *solver, const char *name, uint32_t pair, uint32_t range,
                        struct lookup *lookup, struct error *why)
{
    const struct table table = read_table(solver->bytes, pair);
    const uint32_t room = root_room(solver, table.at, ROOT_BYTES);
    if (table.count > room)
        fail(why, CAUSE_MALFORMED, "the table that holds %s lies outside the resource", name);
    else if (lookup_solve(solver, name, table.at, table.count, room, range, lookup, why))
        return true;
    lookup->count = 0;
    return false;
}

static void solve_materials(struct solver *solver, struct track *track)
{
    const size_t page_count = track->pages->bank.page_count;
    track->why_roads = track->pages->why;
    if (page_count &&
        solve_table(solver, "material.page", ROOT_MATERIALS, (uint32_t)page_count,
                    &track->page_of_material, &track->why_roads) &&
        solve_table(solver, "road_map.material", ROOT_ROAD_MAP, track->page_of_material.count,
                    &track->material_of_cell, &track->why_roads))
        fail(&track->why_roads, CAUSE_MALFORMED,
             "a road names a material or UVs that do not exist");
}

/* A descriptor's byte may be a page, as in cars, or a material. Its range, or their agreeing,
 * decides. */
static void judge_descriptor_byte(struct solver *solver, const struct mesh_set *set,
                                  struct track *track)
{
    const struct lookup *materials = &track->page_of_material;
    bool fits_pages = true;
    bool fits_materials = true;
    bool agree = true;
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        const struct strips strips = strips_describe(solver->bytes, run->descriptor, true);
        if (run->state != RUN_DRAWN || !strips.textured)
            continue;
        fits_pages &= strips.page < track->pages->bank.page_count;
        fits_materials &= strips.page < materials->count;
        agree &= strips.page < materials->count && materials->values[strips.page] == strips.page;
    }
    track->strips_name_materials = fits_materials && (agree || !fits_pages);
    track->strips_name_pages = materials->count && fits_pages && !fits_materials;
    track->why_scenery = track->why_roads;
    if (track->strips_name_materials || track->strips_name_pages)
        solver_found(solver, "descriptor.texture", (struct field){0},
                     agree        ? NULL
                     : fits_pages ? "a page"
                                  : "a material",
                     1);
    else if (materials->count)
        fail(&track->why_scenery, CAUSE_UNRESOLVED,
             "the evidence does not tell whether a descriptor names a page or a material");
}

static const uint32_t *find_group_owners(struct solver *solver, const struct records *objects,
                                         const struct records *groups)
{
    uint32_t *owners = memset(ARENA_NEW(solver->scratch, uint32_t, groups->count), 0xFF,
                              groups->count * sizeof *owners);
    for (uint32_t i = 0; i < objects->count; i++) {
        for (uint32_t link = OBJECT_FIRST_GROUP; link <= OBJECT_SECOND_GROUP; link += 4) {
            const uint32_t offset = span_u32(solver->bytes, objects->at[i] + link) - groups->at[0];
            if (offset % GROUP_BYTES == 0 && offset / GROUP_BYTES < groups->count)
                owners[offset / GROUP_BYTES] = i;
        }
    }
    return owners;
}

static void add_scenery(struct model_job *job, struct track *track, const struct scenery *scenery)
{
    struct solver *solver = &job->solver;
    const struct records *objects = &scenery->chunks->objects;
    const char **names = ARENA_NEW(solver->scratch, const char *, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        names[i] = text_label(
            solver->scratch,
            text_of_field(solver->scratch, span_slice(solver->bytes, objects->at[i] + OBJECT_NAME,
                                                      OBJECT_BYTES - OBJECT_NAME)));
    judge_descriptor_byte(solver, &scenery->search.result.set, track);
    scenery_add(job, scenery, names, add_run, track);
    scenery_check(job, scenery);
}

static bool decode_track(struct model_job *job, struct error *error)
{
    static const struct list_shape shapes[] = {
        {.name = "group.meshes", .stride = MESH_BYTES, .header = MESH_TABLE_HEADER},
        {.name = "mesh.descriptors", .stride = STRIP_DESCRIPTOR_BYTES},
    };
    struct solver *solver = &job->solver;
    struct records objects;
    struct records groups;
    struct records road_records;
    solver_claim(solver, 0, ROOT_BYTES);
    if (!model_table(job, "objects", read_table(solver->bytes, ROOT_OBJECTS), OBJECT_BYTES,
                     &objects, error) ||
        !model_table(job, "groups", read_table(solver->bytes, ROOT_GROUPS), GROUP_BYTES, &groups,
                     error) ||
        !model_table(job, "roads", read_table(solver->bytes, ROOT_ROADS), road_format.stride,
                     &road_records, error))
        return false;
    struct chunks chunks = chunks_of(solver, objects);
    for (size_t i = 0; i < objects.count; i++)
        chunks.origins[i] =
            read_vertex(solver->bytes, VERTICES_FLOAT, objects.at[i] + OBJECT_ORIGIN, 0);
    report_layer(job->report, "placement", BASIS_STATED);
    struct roads roads = roads_read(job, &road_format, road_records);
    claim_road_arrays(solver, &roads);
    roads_find_owners(job, &roads, &chunks);

    struct scenery *scenery = ARENA_NEW(solver->scratch, struct scenery, 1);
    *scenery = (struct scenery){.format = {.read_run = read_run, .vertex_format = VERTICES_FLOAT},
                                .search.format = &scenery->format,
                                .chunks = &chunks};
    if (groups.count) {
        scenery->owners = find_group_owners(solver, &objects, &groups);
        mesh_search_from(solver, &scenery->search, groups, 0, shapes, COUNT_OF(shapes));
        scenery_solve(job, scenery);
    }
    /* After the scenery, whose claims cap the stride of these tables. */
    struct track track = {.pages = pc_pages_open(job)};
    solve_materials(solver, &track);
    roads_add(job, &roads, &chunks, paint_cell, &track);
    if (scenery->resolved)
        add_scenery(job, &track, scenery);
    strips_settle_uvs(job);
    return true;
}

const struct model_format pc_track_format = {
    .name = "vr2_pc_track",
    .is_track = true,
    .version = 0x24,
    .axes = {.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    .recognise = recognise,
    .decode = decode_track,
};
