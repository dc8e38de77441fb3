/* PlayStation cars of V-Rally 2 and NFS5, version 0x11. No mesh or descriptor field is stated. */
#include "model/read/formats.h"

#include "base/limits.h"
#include "model/read/car.h"

#include <stdio.h>

enum { PACKET_COLOUR = 4, PACKET_UV = 12, PACKET_MATERIAL = 14, SHADED_STEP = 12 };
enum { TYPE_FLAT_QUAD = 5, TYPE_FLAT_TRIANGLE = 6 };

/* A tail of four bytes has room only for byte indices. The others have twelve. */
static const struct face_kind kinds[] = {
    {2, 172, 4, TAIL_INDICES, 160, .uv_step = 8},
    {3, 140, 3, TAIL_INDICES, 128, .uv_step = 8},
    {4, 52, 4, SHORT_TAIL_INDICES, 48, .uv_step = 0},
    {5, 84, 4, SHORT_TAIL_INDICES, 80, .uv_step = 8},
    {6, 68, 3, SHORT_TAIL_INDICES, 64, .uv_step = 8},
    {.type = 8},
    {10, 196, 4, TAIL_INDICES, 184, .uv_step = SHADED_STEP},
    {11, 156, 3, TAIL_INDICES, 144, .uv_step = SHADED_STEP},
};

struct car {
    uint32_t mapping_count;
    uint32_t overlay; /* its object */
    size_t ambiguous; /* V-Rally 2 faces that several rectangles contain */
    size_t lookups;
};

/* Many faces that each go through many materials would take minutes. */
static void spend_on_lookup(const struct reading *reading, struct car *car, size_t materials)
{
    car->lookups += materials;
    if (car->lookups > LIMIT_MATERIAL_LOOKUPS)
        arena_over_limit(reading->survey->arena, "material lookups for one car",
                         LIMIT_MATERIAL_LOOKUPS);
}

static bool contains(struct rectangle rectangle, struct uvs stored, uint32_t slack)
{
    const struct uvs local = uvs_localise(stored, rectangle, CHOICE_FROM_PAGE);
    for (size_t i = 0; i < local.count; i++)
        if ((uint32_t)local.u[i] >= rectangle.width + slack ||
            (uint32_t)local.v[i] >= rectangle.height + slack)
            return false;
    return rectangle.width != 0;
}

/* V-Rally 2's own rule is not described: take the hint where its rectangle holds the face, else the
 * first that does. */
static uint32_t find_by_containment(struct reading *reading, struct car *car, uint32_t hint,
                                    struct uvs stored)
{
    const struct survey *survey = reading->survey;
    if (contains(rectangle_of(survey, hint), stored, 1))
        return hint;
    spend_on_lookup(reading, car, survey->mapping_records.count);
    for (uint32_t slack = 0; slack <= 1; slack++) {
        uint32_t first = NO_INDEX;
        bool several = false;
        for (uint32_t i = 0; i < survey->mapping_records.count; i++) {
            if (!contains(rectangle_of(survey, i), stored, slack))
                continue;
            several |= first != NO_INDEX;
            first = several ? first : i;
        }
        car->ambiguous += several;
        if (first != NO_INDEX)
            return first;
    }
    return NO_INDEX;
}

/* A colour of zero is one that the loader fills in. */
static void shade_corners(struct span packet, const struct face_kind *kind, struct corner *corners)
{
    const size_t step = kind->uv_step == SHADED_STEP ? SHADED_STEP : 0;
    for (size_t i = 0; i < kind->corners; i++) {
        const size_t at = PACKET_COLOUR + i * step;
        for (size_t k = 0; k < 3 && span_u32(packet, at) << 8; k++)
            corners[i].colour[k] = psx_shade(span_u8(packet, at + k));
    }
}

static uint32_t baked_material(struct reading *reading, struct car *car, struct span packet)
{
    char name[32];
    const bool has_bank = reading->tiles != NULL;
    struct material material = {
        .name = name, .texture = NO_INDEX, .has_uv = has_bank, .has_swatch = has_bank};
    memcpy(material.colour, packet.data + PACKET_COLOUR, 3);
    snprintf(name, sizeof name, "colour_%02x%02x%02x", material.colour[0], material.colour[1],
             material.colour[2]);
    spend_on_lookup(reading, car, reading->builder.draft.material_count);
    return builder_material(&reading->builder, material);
}

static void add_overlay_face(struct reading *reading, const struct car *car, struct uvs stored,
                             struct corner *corners)
{
    struct scene_builder *builder = &reading->builder;
    const uint32_t own = builder->object;
    for (size_t i = 0; i < stored.count; i++) {
        corners[i].u = ((float)stored.u[i] + 0.5F) / PAGE_SIDE;
        corners[i].v = ((float)stored.v[i] + 0.5F) / PAGE_SIDE;
    }
    builder->object = car->overlay;
    builder_face(
        builder, corners, stored.count,
        builder_material(builder, (struct material){"runtime_shared_texture", NO_INDEX, ALPHA_NONE,
                                                    UNTEXTURED_GREY, .has_uv = true}));
    builder->object = own;
    report_count(reading->report, "overlay_faces", 1);
}

static void add_face(struct reading *reading, struct car *car, const struct face_kind *kind,
                     struct span packet, struct corner *corners)
{
    const struct survey *survey = reading->survey;
    const bool is_nfs5 = survey->format->game == NFS5;
    if (!kind->uv_step) {
        builder_face(&reading->builder, corners, kind->corners, builder_black(&reading->builder));
        report_count(reading->report, "plain_faces", 1);
        return;
    }
    const uint8_t step = kind->uv_step;
    const uint8_t offsets[] = {0, step, (uint8_t)(2 * step), (uint8_t)(3 * step)};
    struct uvs uvs = uvs_read(packet, PACKET_UV, offsets, kind->corners);
    uint32_t mapping = span_u16(packet, PACKET_MATERIAL);
    if (!is_nfs5 && car->mapping_count)
        mapping = survey->mappings && is_known(survey->layout, RECTANGLE)
                      ? find_by_containment(reading, car, mapping, uvs)
                      : 0;
    if (mapping < car->mapping_count) {
        uvs = uvs_localise(uvs, rectangle_of(survey, mapping), CHOICE_FROM_PAGE);
        shade_corners(packet, kind, corners);
        const uint32_t material = reading_paint(reading, mapping, &uvs, corners);
        builder_face(&reading->builder, corners, kind->corners, material);
        report_count(reading->report, "local_faces", 1);
    } else if (is_nfs5 && (kind->type == TYPE_FLAT_QUAD || kind->type == TYPE_FLAT_TRIANGLE)) {
        builder_face(&reading->builder, corners, kind->corners,
                     baked_material(reading, car, packet));
        report_count(reading->report, "baked_faces", 1);
    } else {
        add_overlay_face(reading, car, uvs, corners);
    }
}

static void add_run(struct reading *reading, const struct run *run, uint32_t first_position,
                    void *context)
{
    report_count(reading->report, "faces", run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        struct corner corners[4];
        face_corners(run, i, first_position, corners);
        add_face(reading, context, run->kind,
                 span_slice(reading->survey->bytes, run->at + i * run->kind->size, run->kind->size),
                 corners);
    }
}

static void read_car(struct reading *reading)
{
    struct survey *survey = reading->survey;
    const struct car_mesh *meshes = car_prepare(reading);
    if (!meshes)
        return;
    struct car car = {.mapping_count = field_value(survey, ROOT_MAPPING_COUNT, 0),
                      .overlay =
                          builder_object(&reading->builder, "runtime_shared_overlay", IS_OVERLAY)};
    for (size_t i = 0; i < survey->scenery.meshes.count; i++) {
        car_begin_mesh(reading, &meshes[i], HAS_COLOURS);
        reading_add_mesh(reading, &survey->scenery, i, &survey->car_parts[i].transform, add_run,
                         &car);
    }
    if (car.ambiguous) {
        report_layer(reading->report, "texture", BASIS_ASSUMED);
        report_note(reading->report,
                    "%zu faces lie in the rectangles of several materials, and take the first.",
                    car.ambiguous);
    }
}

// clang-format off
#define BOTH_GAMES \
    .version = 0x11, \
    .axes = {.rows = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}, \
    .kinds = kinds, \
    .kind_count = COUNT_OF(kinds), \
    .read = read_car

#define FIELDS_OF_BOTH \
    [SIZE_OF + RECORD_ROOT] = IS_VALUE(0x30), \
    [SIZE_OF + RECORD_MESH] = IS_VALUE(0x74), \
    [SIZE_OF + RECORD_DESCRIPTOR] = IS_VALUE(0x24), \
    [SIZE_OF + RECORD_TAIL] = IS_VALUE(12), \
    [SIZE_OF + RECORD_RECTANGLE] = IS_VALUE(RECTANGLE_BYTES), \
    PAIR_AT(ROOT_MESHES, RECORD_ROOT, 0x10), \
    [ROOT_CLUTS] = IS_AT(RECORD_ROOT, 0x20, 4), \
    PAIR_AT(ROOT_MAPPINGS, RECORD_ROOT, 0x28), \
    [SHORT_TAIL_INDICES] = {.place = {.width = 1, .step = 1}, .standing = STATED}, \
    OPEN_PAIR(MESH_DESCRIPTORS), OPEN_PAIR(DESCRIPTOR_FACES), [DESCRIPTOR_TYPE] = IS_OPEN, \
    OPEN_TYPE(2), OPEN_TYPE(3), OPEN_TYPE(4), OPEN_TYPE(5), OPEN_TYPE(6), OPEN_TYPE(8), \
    OPEN_TYPE(10), OPEN_TYPE(11), [SIZE_OF + RECORD_AUXILIARY] = IS_OPEN, \
    [TAIL_INDICES] = IS_OPEN, [VERTICES] = IS_OPEN, [RECTANGLE] = IS_OPEN, \
    [MESH_MATRIX] = IS_OPEN, [MESH_TRANSLATION] = IS_OPEN, [MATRIX_ORDER] = IS_OPEN

const struct model_format vr2_car_format = {
    .name = "vr2_psx_car",
    .game = VR2_PSX,
    BOTH_GAMES,
    .blank.of = {
        FIELDS_OF_BOTH,
        [SIZE_OF + RECORD_MAPPING] = IS_VALUE(MAPPING_BYTES_VR2),
    },
    .stated_bytes[RECORD_MAPPING] = {0, MAPPING_BYTES_VR2},
};

const struct model_format nfs5_car_format = {
    .name = "nfs5_psx_car",
    .game = NFS5,
    BOTH_GAMES,
    .blank.of = {
        FIELDS_OF_BOTH,
        [SIZE_OF + RECORD_MAPPING] = IS_VALUE(MAPPING_BYTES_NFS5),
        [PALETTE_COLUMN] = IS_VALUE(0),
        [PALETTE_ROW] = IS_VALUE(0),
    },
    .stated_bytes[RECORD_MAPPING] = {0, MAPPING_BYTES_VR2},
};
// clang-format on
