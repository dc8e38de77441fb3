/* V-Rally 2 PC cars, version 0x12. All is stated but whether a mesh has a transform. */
#include "model/read/formats.h"

#include "model/read/car.h"
#include "model/read/pc_pages.h"
#include "model/read/pc_strips.h"

enum { ROOT_RECTANGLES = 0x24, VECTOR_BYTES = 16, COLOUR_BYTES = 4 };
enum {
    MESH_POSITIONS = 4,
    MESH_POSITION_COUNT = 8,
    MESH_FLAT_NORMALS = 0xC,
    MESH_NORMALS = 0x14,
    MESH_NORMAL_COUNT = 0x18,
    MESH_COLOURS = 0x1C,
    MESH_STATED_BYTES = 0x26
};

struct car {
    struct pc_pages *pages;
    struct strip_vertices vertices; /* of the current mesh */
};

/* Claims the array that a pointer and a count name. Empty where it leaves the resource. */
static struct span array_of(const struct survey *survey, uint32_t pointer, uint32_t count,
                            uint32_t stride)
{
    const uint32_t at = span_u32(survey->bytes, pointer);
    const uint64_t length = (uint64_t)span_u32(survey->bytes, count) * stride;
    if (!at || !span_has(survey->bytes, at, length))
        return (struct span){0};
    claim(survey->claims, at, length);
    return span_slice(survey->bytes, at, length);
}

static bool check_mesh(const struct survey *survey, size_t mesh, struct error *why)
{
    const struct mesh_set *set = &survey->scenery;
    const uint32_t at = set->meshes.at[mesh];
    for (uint32_t pair = at + MESH_POSITIONS; pair <= at + MESH_NORMALS; pair += 8)
        if (!array_of(survey, pair, pair + 4, VECTOR_BYTES).size &&
            span_u32(survey->bytes, pair + 4) && pair != at + MESH_FLAT_NORMALS)
            return fail(why, CAUSE_MALFORMED,
                        "the vertices or normals of mesh %zu lie outside the resource", mesh);
    for (size_t i = set->first_runs[mesh]; i < set->first_runs[mesh + 1]; i++)
        if (set->runs[i].pool_count > span_u32(survey->bytes, at + MESH_POSITION_COUNT))
            return fail(why, CAUSE_MALFORMED,
                        "a strip of mesh %zu names vertex %u, which the mesh does not have", mesh,
                        set->runs[i].pool_count - 1);
    return true;
}

static void add_run(struct reading *reading, const struct run *run, uint32_t first_position,
                    void *context)
{
    struct car *car = context;
    const struct strips strips = strips_describe(reading->survey, run->descriptor);
    car->vertices.first_position = first_position;
    strips_add(reading, strips, &car->vertices,
               strips.is_textured
                   ? pc_page_material(reading, car->pages, strips.texture, run->count)
                   : builder_black(&reading->builder));
}

static void add_mesh(struct reading *reading, struct car *car, size_t mesh,
                     const struct car_mesh *named)
{
    const struct survey *survey = reading->survey;
    const uint32_t at = survey->scenery.meshes.at[mesh];
    struct transform turn = survey->car_parts[mesh].transform;
    turn.shift = (struct vec3){0};
    car->vertices = (struct strip_vertices){
        .first_normal = (uint32_t)reading->builder.draft.normal_count,
        .normal_count = span_u32(survey->bytes, at + MESH_NORMAL_COUNT),
        .colours = array_of(survey, at + MESH_COLOURS, at + MESH_NORMAL_COUNT, COLOUR_BYTES),
    };
    for (uint32_t i = 0; i < car->vertices.normal_count; i++)
        builder_normal(
            &reading->builder,
            transform_point(&turn,
                            vertex_read(survey, span_u32(survey->bytes, at + MESH_NORMALS), i)));
    if (colours_are_blank(car->vertices.colours, COLOUR_BYTES))
        car->vertices.colours = (struct span){0};
    car_begin_mesh(reading, named, HAS_NORMALS | (car->vertices.colours.size ? HAS_COLOURS : 0));
    report_count(reading->report, "positions", span_u32(survey->bytes, at + MESH_POSITION_COUNT));
    reading_add_mesh(reading, &survey->scenery, mesh, &survey->car_parts[mesh].transform, add_run,
                     car);
}

static void read_car(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    struct error why;
    for (size_t i = 0; survey->car_parts && i < survey->scenery.meshes.count; i++) {
        if (!check_mesh(survey, i, &why)) {
            report_gap(reading->report, "shape", "the whole model is missing", &why);
            return;
        }
    }
    const struct car_mesh *meshes = car_prepare(reading);
    if (!meshes)
        return;
    struct car car = {.pages = pc_pages_open(reading)};
    array_of(survey, ROOT_RECTANGLES, ROOT_RECTANGLES + 4, RECTANGLE_BYTES);
    report_count(reading->report, "descriptors", survey->scenery.descriptors.count);
    for (size_t i = 0; i < survey->scenery.meshes.count; i++)
        add_mesh(reading, &car, i, &meshes[i]);
    strips_settle_uvs(reading);
}

// clang-format off
const struct model_format pc_car_format = {
    .name = "vr2_pc_car",
    .game = VR2_PC,
    .version = 0x12,
    .axes = {.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    .stated_bytes[RECORD_MESH] = {0, MESH_STATED_BYTES},
    .blank.of = {
        [SIZE_OF + RECORD_ROOT] = IS_VALUE(0x34),
        [SIZE_OF + RECORD_MESH] = IS_VALUE(0xC8),
        [SIZE_OF + RECORD_DESCRIPTOR] = IS_VALUE(16),
        PAIR_AT(ROOT_MESHES, RECORD_ROOT, 0x1C),
        [VERTICES] = IS_AT(RECORD_MESH, MESH_POSITIONS, 4),
        [MESH_DESCRIPTORS] = IS_AT(RECORD_MESH, 0x20, 4),
        [MESH_DESCRIPTOR_COUNT] = IS_AT(RECORD_MESH, 0x24, 2),
        [MESH_MATRIX] = IS_OPEN, [MESH_TRANSLATION] = IS_OPEN, [MATRIX_ORDER] = IS_OPEN,
    },
    .read = read_car,
};
// clang-format on
