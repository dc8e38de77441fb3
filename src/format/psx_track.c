/* V-Rally 2 PlayStation tracks, versions 0x22 and 0x122. No field of the root is stated. */
#include "format/psx_road.h"
#include "format/psx_scenery.h"
#include "layout/owners.h"
#include "layout/rectangles.h"
#include "layout/root.h"

enum { LOCAL_MIN_X = 0x40, LOCAL_MAX_X = 0x44, LOCAL_MIN_Z = 0x48, LOCAL_MAX_Z = 0x4A };
enum {
    WORLD_MIN_X = 0x4C,
    WORLD_MIN_Z = 0x50,
    WORLD_MAX_X = 0x54,
    WORLD_MAX_Z = 0x58,
    OBJECT_BYTES = 0xF4
};
enum { GROUP_BYTES = 16, PLACEMENT_BYTES = 0x20, DESCRIPTOR_BYTES = 8 };
enum { ROAD_MATERIALS = 0x10, ROAD_STREAMS = 0x18, USUAL_COLUMNS = 9 };

static const struct road_format road_format = {
    .stride = 0x24,
    .positions = 8,
    .colours = 0xC,
    .surfaces = 0x20,
    .vertex_format = VERTICES_PAIRED,
    .colour_format = COLOURS_PSX16,
};

static int64_t origin_by(struct span object, uint32_t world, uint32_t local)
{
    return (int64_t)span_s32(object, world) - span_s16(object, local);
}

/* The origin is the same by either corner of the box. Zeros would pass, so the box must have a
 * size. */
static bool is_object(struct span bytes, uint32_t at)
{
    const struct span object = span_slice(bytes, at, OBJECT_BYTES);
    return span_s16(object, LOCAL_MAX_X) > span_s16(object, LOCAL_MIN_X) &&
           span_s16(object, LOCAL_MAX_Z) > span_s16(object, LOCAL_MIN_Z) &&
           origin_by(object, WORLD_MIN_X, LOCAL_MIN_X) ==
               origin_by(object, WORLD_MAX_X, LOCAL_MAX_X) &&
           origin_by(object, WORLD_MIN_Z, LOCAL_MIN_Z) ==
               origin_by(object, WORLD_MAX_Z, LOCAL_MAX_Z);
}

static bool is_road(struct span bytes, uint32_t at)
{
    const uint32_t materials = span_u32(bytes, (uint64_t)at + ROAD_MATERIALS);
    return road_is_sound(bytes, &road_format, at) && materials && materials < bytes.size;
}

static bool is_mapping(struct span bytes, uint32_t at)
{
    uint32_t rectangle = 0;
    uint32_t clut = 0;
    return mapping_follow(bytes, at, &rectangle, &clut) && rectangle != clut;
}

static bool recognise(struct solver *solver)
{
    struct root_table objects = {0};
    root_search_table(solver, OBJECT_BYTES, is_object, &objects);
    return objects.count != 0;
}

static bool decide_table(struct solver *solver, const char *name, const struct root_table *table,
                         struct error *why)
{
    if (!ballot_decide(&table->ballot, 0, arena_format(solver->scratch, "the field %s", name), why))
        return false;
    solver_found(solver, name, table->field,
                 arena_format(solver->scratch, "stride %u", table->stride),
                 ballot_margin(&table->ballot));
    return true;
}

/* The table that holds these entries starts at the root's nearest pointer below them. */
static bool find_holder(struct solver *solver, const char *name, uint32_t lowest, uint32_t highest,
                        uint32_t stride, struct table *table)
{
    const struct field field = root_field_below(solver, lowest, stride);
    if (!field.width)
        return false;
    table->at = solver_read(solver, 0, field);
    table->count = (highest - table->at) / stride + 1;
    solver_found(solver, name, field, NULL, 1);
    return true;
}

static bool find_mappings(struct solver *solver, bool long_records, struct mapping_tables *tables,
                          struct error *why)
{
    (void)long_records;
    struct root_table found = {0};
    root_search_table(solver, MAPPING_BYTES_VR2, is_mapping, &found);
    root_search_table(solver, MAPPING_BYTES_NFS5, is_mapping, &found);
    if (!decide_table(solver, "root.mappings", &found, why))
        return false;
    *tables = (struct mapping_tables){
        .mappings = {found.at, found.count}, .stride = found.stride, .is_track = true};
    uint32_t lowest[2] = {UINT32_MAX, UINT32_MAX};
    uint32_t highest[2] = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        uint32_t targets[2];
        if (!mapping_follow(solver->bytes, found.at + i * found.stride, &targets[0], &targets[1]))
            continue;
        for (size_t k = 0; k < 2; k++) {
            lowest[k] = targets[k] < lowest[k] ? targets[k] : lowest[k];
            highest[k] = targets[k] > highest[k] ? targets[k] : highest[k];
        }
    }
    return (find_holder(solver, "root.rectangles", lowest[0], highest[0], RECTANGLE_BYTES,
                        &tables->rectangles) &&
            find_holder(solver, "root.cluts", lowest[1], highest[1], CLUT_BYTES, &tables->cluts)) ||
           fail(why, CAUSE_UNRESOLVED, "no field of the root leads to the rectangles and palettes");
}

static struct road_streams read_streams(const struct solver *solver, const struct road *road,
                                        bool indirect)
{
    struct road_streams streams = {.split = road->columns / 2, .origin = UV_IN_RECTANGLE};
    const uint32_t materials = span_u32(solver->bytes, road->at + ROAD_MATERIALS);
    if (!road->rows || !materials || !span_holds(solver->bytes, materials, road_cells(road), 2))
        return streams;
    streams.grid_materials = materials;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t at = span_u32(solver->bytes, road->at + ROAD_STREAMS + 4 * i);
        streams.uvs[i] = at && indirect ? span_u32(solver->bytes, at) : at;
    }
    return streams;
}

/* The halves are stated only for nine columns. Returns the cells that fit; none where the split
 * ties. */
static size_t choose_split(struct model_job *job, const struct road *road,
                           struct road_streams *streams)
{
    uint64_t digest = 0;
    if (road->columns == USUAL_COLUMNS || !streams->uvs[1])
        return road_cells_inside(job, road, streams, &digest);
    struct ballot ballot = {0};
    struct road_streams tried = *streams;
    for (tried.split = 1; tried.split + 1 < road->columns; tried.split++)
        if (ballot_offer(&ballot, (double)road_cells_inside(job, road, &tried, &digest),
                         tried.split))
            *streams = tried;
    return ballot_margin(&ballot) > 0 ? (size_t)ballot.best : 0;
}

/* The reference calls the stream fields pointers, and NFS5 has descriptors there, so both are
 * tried. */
static void add_roads(struct model_job *job, const struct roads *roads, struct chunks *chunks)
{
    struct solver *solver = &job->solver;
    struct road_streams *best =
        ARENA_NEW(solver->scratch, struct road_streams, roads->records.count);
    struct ballot ballot = {0};
    bool is_indirect = false;
    for (size_t indirect = 0; indirect < 2; indirect++) {
        struct road_streams *tried =
            ARENA_NEW(solver->scratch, struct road_streams, roads->records.count);
        size_t cells = 0;
        size_t inside = 0;
        for (size_t i = 0; i < roads->records.count; i++) {
            tried[i] = read_streams(solver, &roads->items[i], indirect);
            const size_t fitting = choose_split(job, &roads->items[i], &tried[i]);
            if (!fitting)
                tried[i].uvs[0] = 0;
            inside += fitting;
            cells += road_cells(&roads->items[i]);
        }
        if (2 * inside > cells && ballot_offer(&ballot, (double)inside, indirect)) {
            memcpy(best, tried, roads->records.count * sizeof *best);
            is_indirect = indirect;
        }
    }
    struct error why;
    if (ballot_decide(&ballot, 0.1, "the UV streams of a road", &why)) {
        solver_found(solver, "road.streams", (struct field){0},
                     is_indirect ? "through a descriptor" : "direct", ballot_margin(&ballot));
        fail(&why, CAUSE_UNRESOLVED, "the UV streams of a road do not fit its materials");
    } else {
        memset(best, 0, roads->records.count * sizeof *best);
    }
    psx_roads_add(job, roads, best, chunks, &why);
}

static void solve_scenery(struct model_job *job, struct scenery *scenery)
{
    static const struct list_shape shapes[] = {
        {.name = "group.meshes", .stride = PLACEMENT_BYTES},
        {.name = "mesh.descriptors", .stride = DESCRIPTOR_BYTES},
    };
    struct solver *solver = &job->solver;
    struct group_table tables[ROOT_SEARCHED / 4];
    for (uint32_t offset = ROOT_FIRST_FIELD; offset < ROOT_SEARCHED; offset += 4) {
        const uint32_t at = span_u32(solver->bytes, offset);
        struct group_table *table = &tables[offset / 4];
        if (at > offset && at % 4 == 0 &&
            group_table_try(solver, &scenery->chunks->objects, at, GROUP_BYTES,
                            solver_room(solver, at, UINT32_MAX), table))
            mesh_search_from(solver, &scenery->search, table->groups, offset, shapes,
                             COUNT_OF(shapes));
    }
    scenery_solve(job, scenery);
    if (!scenery->resolved)
        return;
    const uint32_t offset = scenery->search.result.layout.tag;
    const struct group_table *table = &tables[offset / 4];
    scenery->owners = table->owners;
    solver_found(solver, "root.groups", (struct field){.offset = (uint16_t)offset, .width = 4},
                 NULL, 1);
    for (size_t i = 0; i < table->link_count; i++)
        solver_found(solver, arena_format(solver->scratch, "object.group_%zu", i + 1),
                     table->links[i], NULL, 1);
}

/* An object that breaks the identity has no place: NaN makes the builder leave its faces out, and
 * say so. */
static struct vec3 read_origin(struct span bytes, uint32_t at)
{
    const struct span object = span_slice(bytes, at, OBJECT_BYTES);
    const int64_t x = origin_by(object, WORLD_MIN_X, LOCAL_MIN_X);
    const int64_t z = origin_by(object, WORLD_MIN_Z, LOCAL_MIN_Z);
    const bool agrees = x == origin_by(object, WORLD_MAX_X, LOCAL_MAX_X) &&
                        z == origin_by(object, WORLD_MAX_Z, LOCAL_MAX_Z);
    return (struct vec3){(float)x, agrees ? 0 : NAN, (float)z};
}

static bool decode_track(struct model_job *job, struct error *error)
{
    struct solver *solver = &job->solver;
    struct root_table found = {0};
    struct records records;
    root_search_table(solver, OBJECT_BYTES, is_object, &found);
    if (!decide_table(solver, "root.objects", &found, error) ||
        !model_table(job, "objects", (struct table){found.at, found.count}, OBJECT_BYTES, &records,
                     error))
        return false;
    struct chunks chunks = chunks_of(solver, records);
    for (size_t i = 0; i < records.count; i++)
        chunks.origins[i] = read_origin(solver->bytes, records.at[i]);
    report_layer(job->report, "placement", BASIS_SOLVED);

    found = (struct root_table){0};
    root_search_table(solver, road_format.stride, is_road, &found);
    if (decide_table(solver, "root.roads", &found, error) &&
        model_table(job, "roads", (struct table){found.at, found.count}, road_format.stride,
                    &records, error)) {
        struct roads roads = roads_read(job, &road_format, records);
        roads_find_owners(job, &roads, &chunks);
        add_roads(job, &roads, &chunks);
    } else {
        report_gap(job->report, "road", error);
    }

    struct scenery *scenery = psx_scenery_new(job, &chunks);
    solve_scenery(job, scenery);
    if (scenery->resolved)
        psx_scenery_add(job, scenery, true, ARENA_NEW(solver->scratch, struct psx_painter, 1));
    scenery_check(job, scenery);
    return true;
}

const struct model_format psx_track_format = {
    .name = "vr2_psx_track",
    .is_track = true,
    .version = 0x22,
    .variant_bits = 0x100,
    .axes = {.rows = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},
    .recognise = recognise,
    .find_mappings = find_mappings,
    .decode = decode_track,
};
