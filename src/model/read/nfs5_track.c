/* NFS5 tracks, version 0x15. */
#include "model/read/formats.h"

#include "model/instances.h"
#include "model/objects.h"
#include "model/placement.h"
#include "model/read/gaps.h"
#include "model/read/psx_track.h"

enum { FULL_TURN = 4096 };

static const struct face_kind kinds[] = {
    TRIANGLE_KIND, QUAD_KIND, {7, BILLBOARD_BYTES, 4, .material = BILLBOARD_MATERIAL}};

static const char *all_left_out(const struct survey *survey, size_t count, const char *what)
{
    return count ? arena_format(survey->arena, "all %zu %s are left out", count, what)
                 : arena_format(survey->arena, "all %s are left out", what);
}

static struct vec3 position_of(const struct survey *survey, enum field field,
                               const struct records *instances, size_t i)
{
    return vec3_add(
        object_origin(survey, instances->parent[i]),
        position_read(survey->bytes, instances->at[i] + place_of(survey->layout, field)->offset));
}

static void add_props(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    const struct records *props = &survey->props;
    if (!part_is_whole(reading, PART_PROPS, "props", all_left_out(survey, props->count, "props")) ||
        !survey->prop_meshes.has_pools)
        return;
    report_layer(reading->report, "props", BASIS_SOLVED);
    report_count(reading->report, "props", props->count);
    for (size_t i = 0; i < props->count; i++) {
        struct transform transform = matrix_read(survey, PROP_MATRIX, props->at[i]);
        transform.shift = position_of(survey, PROP_POSITION, props, i);
        builder_object(&reading->builder, arena_format(survey->arena, "prop_%03zu", i), IS_PROP);
        builder_instance(&reading->builder, &transform);
        reading_add_mesh(reading, &survey->prop_meshes, i, &transform, psx_painter.add_run, NULL);
    }
    reading_check_runs(reading, &survey->prop_meshes, "props");
}

/* Sprites are instances of a square of this size, so that all with one picture share a mesh. */
enum { SPRITE_SIDE = 512 };

/* Upright on `foot`, turned by the low twelve bits of `angle`. */
static void add_billboard(struct reading *reading, uint32_t record, const char *name,
                          struct vec3 foot, uint32_t angle)
{
    const struct survey *survey = reading->survey;
    const uint64_t size = (uint64_t)record + place_of(survey->layout, BILLBOARD_SIZE)->offset;
    const double turn = 2 * M_PI * (angle % FULL_TURN) / FULL_TURN;
    const struct vec3 along = {(float)cos(turn), 0, (float)-sin(turn)};
    const float width = span_u16(survey->bytes, size);
    const float height = span_u16(survey->bytes, size + 2);
    const struct vec3 side = vec3_scale(along, width / SPRITE_SIDE);
    const struct transform transform = {
        {{side.x, 0, -along.z}, {0, height / SPRITE_SIDE, 0}, {side.z, 0, along.x}}, foot};
    struct corner corners[4];
    builder_object(&reading->builder, name, IS_SPRITE);
    builder_instance(&reading->builder, &transform);
    for (size_t i = 0; i < 4; i++) {
        const float across = i % 2 ? 0.5F : -0.5F;
        const float down = i < 2 ? -1 : 0;
        struct vec3 point = vec3_add(foot, vec3_scale(along, across * width));
        point.y += down * height;
        corners[i] = (struct corner){.position = builder_position(&reading->builder, point),
                                     .normal = NO_INDEX};
        builder_own_position(&reading->builder,
                             vec3_scale((struct vec3){across, down, 0}, SPRITE_SIDE));
    }
    const uint32_t material = psx_paint_face(reading, BILLBOARD_MATERIAL, record, 0, corners);
    builder_face(&reading->builder, corners, 4, material);
}

static void add_runtime_sprites(struct reading *reading)
{
    struct survey *survey = reading->survey;
    const struct records *sprites = &survey->sprites;
    struct error why;
    if (!part_is_whole(reading, PART_RUNTIME_SPRITES, "sprites",
                       all_left_out(survey, sprites->count, "runtime sprites")) ||
        !sprites->count)
        return;
    report_count(reading->report, "runtime_sprites", sprites->count);
    for (size_t i = 0; i < sprites->count; i++)
        add_billboard(reading, survey->runtime_billboards.at[i],
                      arena_format(survey->arena, "sprite_runtime_%04zu", i),
                      position_of(survey, SPRITE_POSITION, sprites, i),
                      field_value(survey, SPRITE_ANGLE, sprites->at[i]));
    if (!fields_are_known(survey->layout, SPRITE_ANGLE, SPRITE_ANGLE, &why))
        report_gap(reading->report, "sprites", "runtime sprites all face one way", &why);
}

static void add_local_sprites(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    const struct records *placements = &survey->placements;
    const size_t total = survey->billboards.count;
    size_t placed = 0;
    if (!part_is_whole(reading, PART_LOCAL_SPRITES, "sprites",
                       all_left_out(survey, total, "local sprites")) ||
        !total)
        return;
    for (size_t i = 0; i < placements->count; i++) {
        const uint32_t owner = billboard_owner(survey, placements->parent[i]);
        if (owner != NO_OWNER)
            add_billboard(reading, survey->billboards.at[placements->parent[i]],
                          arena_format(survey->arena, "sprite_%04zu", placed++),
                          vec3_add(object_origin(survey, owner),
                                   position_read(survey->bytes, placements->at[i])),
                          span_u16(survey->bytes, placements->at[i] + PLACEMENT_ANGLE));
    }
    report_count(reading->report, "sprites", placed);
    /* Retail scenes have a few such records. */
    if (placed < total)
        report_note(reading->report, "%zu sprite records have no placement.", total - placed);
}

static void read_track(struct reading *reading)
{
    const struct survey *survey = reading->survey;
    if (!track_add(reading, &psx_painter))
        return;
    add_props(reading);
    add_runtime_sprites(reading);
    add_local_sprites(reading);
    if (!survey->sprites.count && !survey->billboards.count)
        return;
    report_layer(reading->report, "sprites", BASIS_ASSUMED);
    report_note(reading->report,
                "No evidence can settle a sprite's width against its height, half against full "
                "size, the zero and sign of its angle, or the order of its UVs.");
}

// clang-format off
const struct model_format nfs5_track_format = {
    .name = "nfs5_psx_track",
    .game = NFS5,
    .is_track = true,
    .version = 0x15,
    .axes = {.rows = {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}},
    .kinds = kinds,
    .kind_count = COUNT_OF(kinds),
    .road = {.positions = 0xC, .colours = 0x10, .surfaces = 0x20},
    .stated_bytes = {[RECORD_OBJECT] = {0x20, 0x30}, [RECORD_MAPPING] = {0, 16}},
    .blank.of = {
        PSX_TRACK_FIELDS,
        [SIZE_OF + RECORD_ROOT] = IS_VALUE(0x4C),
        [SIZE_OF + RECORD_OBJECT] = IS_VALUE(0x1A0),
        [SIZE_OF + RECORD_ROAD] = IS_VALUE(0x28),
        [SIZE_OF + RECORD_MESH] = IS_VALUE(0x24),
        [SIZE_OF + RECORD_BILLBOARD] = IS_VALUE(BILLBOARD_BYTES),
        [SIZE_OF + RECORD_MAPPING] = IS_VALUE(MAPPING_BYTES_NFS5),
        [SIZE_OF + RECORD_PROP] = IS_VALUE(40),
        [SIZE_OF + RECORD_SPRITE] = IS_VALUE(20),
        [SIZE_OF + RECORD_PLACEMENT] = IS_VALUE(PLACEMENT_BYTES),
        PAIR_AT(ROOT_DESCRIPTORS, RECORD_ROOT, 4),
        PAIR_AT(ROOT_GROUPS, RECORD_ROOT, 0xC),
        PAIR_AT(ROOT_ROADS, RECORD_ROOT, 0x1C),
        PAIR_AT(ROOT_OBJECTS, RECORD_ROOT, 0x24),
        PAIR_AT(ROOT_CLUTS, RECORD_ROOT, 0x34),
        PAIR_AT(ROOT_MAPPINGS, RECORD_ROOT, 0x44),
        [OBJECT_GROUP_1] = IS_AT(RECORD_OBJECT, 8, 4),
        [OBJECT_ROAD] = IS_AT(RECORD_OBJECT, 0x20, 4),
        PAIR_AT(OBJECT_PROPS, RECORD_OBJECT, 0xAC),
        PAIR_AT(OBJECT_SPRITES, RECORD_OBJECT, 0xB4),
        [ROAD_STREAMS] = IS_CHOICE(CHOICE_INDIRECT),
        [SIZE_OF + RECORD_GROUP] = IS_OPEN, [SIZE_OF + RECORD_DESCRIPTOR] = IS_OPEN, OPEN_TYPE(7),
        [ROAD_UVS] = IS_OPEN, [ROAD_COLOURS] = IS_OPEN, OPEN_PAIR(PALETTE_COLUMN),
        [PROP_MESH] = IS_OPEN, [PROP_MATRIX] = IS_OPEN, [PROP_POSITION] = IS_OPEN,
        OPEN_PAIR(BILLBOARD_MATERIAL), [BILLBOARD_SIZE] = IS_OPEN, OPEN_PAIR(PLACEMENTS),
        [SPRITE_BILLBOARD] = IS_OPEN, [SPRITE_POSITION] = IS_OPEN, [SPRITE_ANGLE] = IS_OPEN,
    },
    .read = read_track,
};
// clang-format on
