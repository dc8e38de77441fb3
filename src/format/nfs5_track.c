/* NFS5 tracks, version 0x15. */
#include "format/nfs5_instances.h"
#include "format/psx_road.h"
#include "layout/owners.h"

enum {
    ROOT_DESCRIPTORS = 4,
    ROOT_GROUPS = 12,
    ROOT_STREAMS = 20,
    ROOT_ROADS = 28,
    ROOT_OBJECTS = 36,
    ROOT_RECTANGLES = 44,
    ROOT_CLUTS = 52,
    ROOT_MAPPINGS = 68,
    ROOT_BYTES = 76
};
enum {
    OBJECT_FIRST_GROUP = 8,
    OBJECT_ROAD = 0x20,
    OBJECT_ORIGIN = 0x24,
    OBJECT_PROPS = 0xAC,
    OBJECT_SPRITES = 0xB4,
    OBJECT_BYTES = 0x1A0
};
enum {
    ROAD_TWO_BIT_DATA = 8,
    ROAD_STREAMS = 0x18,
    ROAD_SPLIT = 0x24,
    STREAM_BYTES = 8,
    MESH_BYTES = 0x24
};

static const struct road_format road_format = {
    .stride = 0x28,
    .positions = 0xC,
    .colours = 0x10,
    .surfaces = 0x20,
    .vertex_format = VERTICES_PAIRED,
    .colour_format = COLOURS_BY_ROOM,
};

static bool recognise(struct solver *solver)
{
    const struct table objects = read_table(solver->bytes, ROOT_OBJECTS);
    const struct table roads = read_table(solver->bytes, ROOT_ROADS);
    return objects.count && span_holds(solver->bytes, objects.at, objects.count, OBJECT_BYTES) &&
           road_is_sound(solver->bytes, &road_format, roads.at);
}

static bool find_mappings(struct solver *solver, bool long_records, struct mapping_tables *tables,
                          struct error *why)
{
    (void)long_records;
    (void)why;
    *tables = (struct mapping_tables){
        .mappings = read_table(solver->bytes, ROOT_MAPPINGS),
        .rectangles = read_table(solver->bytes, ROOT_RECTANGLES),
        .cluts = read_table(solver->bytes, ROOT_CLUTS),
        .stride = MAPPING_BYTES_NFS5,
        .palette_rule = PALETTE_FROM_BASE,
        .is_track = true,
    };
    return true;
}

/* A stream's two pointers lie eight bytes a cell apart. One that breaks this is not used. */
static struct road_streams read_streams(const struct solver *solver, const struct road *road)
{
    struct road_streams streams = {.split = span_u8(solver->bytes, road->at + ROAD_SPLIT)};
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t descriptor = span_u32(solver->bytes, road->at + ROAD_STREAMS + 4 * i);
        streams.uvs[i] = descriptor ? span_u32(solver->bytes, descriptor) : 0;
        streams.materials[i] = descriptor ? span_u32(solver->bytes, (uint64_t)descriptor + 4) : 0;
    }
    if (!road->rows || (streams.uvs[1] && streams.split >= road->columns))
        return (struct road_streams){0};
    for (size_t i = 0; i < 2 && streams.uvs[i]; i++) {
        const uint32_t cells = road_stream_cells(road, &streams, i);
        if (streams.materials[i] < streams.uvs[i] ||
            (streams.materials[i] - streams.uvs[i]) / CELL_UV_BYTES != cells ||
            !span_has(solver->bytes, streams.materials[i], cells))
            return (struct road_streams){0};
    }
    return streams;
}

/* Every cell's UVs lie inside its rectangle, which tells where they count from. */
static bool choose_uv_origin(struct model_job *job, const struct roads *roads,
                             struct road_streams *streams, struct error *why)
{
    struct ballot ballot = {0};
    enum uv_origin best = UV_IN_RECTANGLE;
    for (enum uv_origin origin = UV_IN_RECTANGLE; origin <= UV_IN_PAGE; origin++) {
        size_t inside = 0;
        size_t cells = 0;
        uint64_t digest = 0;
        for (size_t i = 0; i < roads->records.count; i++) {
            streams[i].origin = origin;
            inside += road_cells_inside(job, &roads->items[i], &streams[i], &digest);
            cells += streams[i].uvs[0] ? road_cells(&roads->items[i]) : 0;
        }
        if (2 * inside > cells && ballot_offer(&ballot, (double)inside, digest))
            best = origin;
    }
    for (size_t i = 0; i < roads->records.count; i++)
        streams[i].origin = best;
    if (!ballot_decide(&ballot, 0, "the origin of road UVs", why))
        return false;
    solver_found(&job->solver, "road.uvs", (struct field){0},
                 best == UV_IN_PAGE ? "from the page" : "from the rectangle",
                 ballot_margin(&ballot));
    return true;
}

static void add_roads(struct model_job *job, struct records records, struct chunks *chunks)
{
    struct solver *solver = &job->solver;
    struct roads roads = roads_read(job, &road_format, records);
    for (uint32_t i = 0; records.count && i < chunks->objects.count; i++) {
        const uint32_t offset =
            span_u32(solver->bytes, chunks->objects.at[i] + OBJECT_ROAD) - records.at[0];
        if (offset % records.stride == 0 && offset / records.stride < records.count)
            roads.items[offset / records.stride].owner = i;
    }
    struct road_streams *streams = ARENA_NEW(solver->scratch, struct road_streams, records.count);
    size_t single = 0;
    for (size_t i = 0; i < records.count; i++) {
        const struct road *road = &roads.items[i];
        const uint32_t two_bit_data = span_u32(solver->bytes, road->at + ROAD_TWO_BIT_DATA);
        solver_claim(solver, two_bit_data, two_bit_data ? (road_cells(road) + 3) / 4 : 0);
        streams[i] = read_streams(solver, road);
        single += streams[i].uvs[0] && !streams[i].uvs[1];
    }
    struct error why;
    if (choose_uv_origin(job, &roads, streams, &why))
        fail(&why, CAUSE_MALFORMED, "the UV streams of a road do not match its number of cells");
    else
        memset(streams, 0, records.count * sizeof *streams);
    if (single) {
        report_layer(job->report, "texture", BASIS_ASSUMED);
        report_note(
            job->report,
            "%zu roads have one UV stream, which is read in the order of V-Rally 2's twin roads.",
            single);
    }
    psx_roads_add(job, &roads, streams, chunks, &why);
}

/* An object owns the groups from its first up to the next that is another's first. NULL if a link
 * misses. */
static const uint32_t *find_group_owners(struct solver *solver, const struct records *objects,
                                         struct table groups, uint32_t stride)
{
    uint32_t *owners = memset(ARENA_NEW(solver->scratch, uint32_t, groups.count), 0xFF,
                              groups.count * sizeof *owners);
    for (uint32_t i = 0; i < objects->count; i++) {
        const uint32_t first = span_u32(solver->bytes, objects->at[i] + OBJECT_FIRST_GROUP);
        if (first && (first < groups.at || (first - groups.at) % stride ||
                      (first - groups.at) / stride > groups.count))
            return NULL;
        if (first && (first - groups.at) / stride < groups.count)
            owners[(first - groups.at) / stride] = i;
    }
    for (size_t i = 1; i < groups.count; i++)
        owners[i] = owners[i] == NO_OWNER ? owners[i - 1] : owners[i];
    return owners;
}

static void solve_scenery(struct model_job *job, struct scenery *scenery)
{
    static const uint32_t strides[] = {8, 12, 16};
    struct solver *solver = &job->solver;
    const struct table groups = read_table(solver->bytes, ROOT_GROUPS);
    const struct table pool = read_table(solver->bytes, ROOT_DESCRIPTORS);
    const uint32_t *owners[COUNT_OF(strides)] = {0};
    if (!groups.count)
        return;
    for (uint32_t g = 0; g < COUNT_OF(strides); g++) {
        if (solver_is_free(solver, groups.at, (uint64_t)groups.count * strides[g]))
            owners[g] = find_group_owners(solver, &scenery->chunks->objects, groups, strides[g]);
        for (size_t d = 0; owners[g] && d < COUNT_OF(strides); d++) {
            const struct list_shape shapes[] = {
                {.name = "group.meshes", .stride = MESH_BYTES},
                {.name = "mesh.descriptors",
                 .stride = strides[d],
                 .may_be_single = true,
                 .pool_at = pool.at,
                 .pool_count = pool.count},
            };
            if (solver_is_free(solver, pool.at, (uint64_t)pool.count * strides[d]))
                mesh_search_from(solver, &scenery->search,
                                 solver_table(solver, groups.at, groups.count, strides[g]), g,
                                 shapes, COUNT_OF(shapes));
        }
    }
    scenery_solve(job, scenery);
    if (!scenery->resolved)
        return;
    scenery->owners = owners[scenery->search.result.layout.tag];
    solver_found(
        solver, "root.groups", (struct field){0},
        arena_format(solver->scratch, "stride %u", strides[scenery->search.result.layout.tag]), 1);
}

static struct records read_instances(struct model_job *job, const struct records *objects,
                                     const char *layer, uint16_t pair, uint32_t stride)
{
    const struct list_link link = {.shape.stride = stride,
                                   .pointer = {.offset = pair, .width = 4},
                                   .count = {.offset = (uint16_t)(pair + 4), .width = 4}};
    struct records instances = {0};
    if (!lists_follow(&job->solver, objects, &link, &instances)) {
        struct error why;
        fail(&why, CAUSE_MALFORMED, "an object's list of them lies outside the resource");
        report_gap(job->report, layer, &why);
    }
    return instances;
}

static bool decode_track(struct model_job *job, struct error *error)
{
    struct solver *solver = &job->solver;
    struct records objects;
    struct records roads;
    struct records streams;
    solver_claim(solver, 0, ROOT_BYTES);
    if (!model_table(job, "objects", read_table(solver->bytes, ROOT_OBJECTS), OBJECT_BYTES,
                     &objects, error) ||
        !model_table(job, "roads", read_table(solver->bytes, ROOT_ROADS), road_format.stride,
                     &roads, error) ||
        !model_table(job, "road streams", read_table(solver->bytes, ROOT_STREAMS), STREAM_BYTES,
                     &streams, error))
        return false;
    struct chunks chunks = chunks_of(solver, objects);
    for (size_t i = 0; i < objects.count; i++) {
        const uint32_t at = objects.at[i] + OBJECT_ORIGIN;
        chunks.origins[i] = (struct vec3){(float)span_s32(solver->bytes, at),
                                          (float)span_s32(solver->bytes, at + 4),
                                          (float)span_s32(solver->bytes, at + 8)};
    }
    report_layer(job->report, "placement", BASIS_STATED);
    const struct records props = read_instances(job, &objects, "props", OBJECT_PROPS, PROP_BYTES);
    const struct records sprites =
        read_instances(job, &objects, "sprites", OBJECT_SPRITES, RUNTIME_SPRITE_BYTES);
    add_roads(job, roads, &chunks);

    struct scenery *scenery = psx_scenery_new(job, &chunks);
    struct psx_painter *painter = ARENA_NEW(solver->scratch, struct psx_painter, 1);
    solve_scenery(job, scenery);
    if (scenery->resolved)
        psx_scenery_add(job, scenery, false, painter);
    nfs5_add_props(job, scenery, &props, painter);
    nfs5_add_sprites(job, scenery, &sprites);
    scenery_check(job, scenery);
    return true;
}

const struct model_format nfs5_track_format = {
    .name = "nfs5_psx_track",
    .is_track = true,
    .version = 0x15,
    .axes = {.rows = {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}},
    .recognise = recognise,
    .find_mappings = find_mappings,
    .decode = decode_track,
};
