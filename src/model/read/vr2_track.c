/* V-Rally 2 PlayStation tracks, versions 0x22 and 0x122. No field of the root is stated. */
#include "model/read/formats.h"

#include "model/objects.h"
#include "model/read/psx_track.h"

/* The other games' roots are 0x4C bytes long; this leaves room for a longer one. */
enum { ROOT_SEARCHED = 0x60 };

static const struct face_kind kinds[] = {TRIANGLE_KIND, QUAD_KIND, {.type = 7}};

static void read_track(struct reading *reading)
{
    track_add(reading, &psx_painter);
}

// clang-format off
const struct model_format vr2_track_format = {
    .name = "vr2_psx_track",
    .game = VR2_PSX,
    .is_track = true,
    .version = 0x22,
    .variant_bits = 0x100,
    .axes = {.rows = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},
    .kinds = kinds,
    .kind_count = COUNT_OF(kinds),
    .road = {.positions = 8, .colours = 0xC, .surfaces = 0x20},
    .stated_bytes = {[RECORD_ROOT] = {0, 4}, [RECORD_OBJECT] = {0x40, 0x5C}, [RECORD_MAPPING] = {0, 16}},
    .blank.of = {
        PSX_TRACK_FIELDS,
        [SIZE_OF + RECORD_ROOT] = IS_VALUE(ROOT_SEARCHED),
        [SIZE_OF + RECORD_OBJECT] = IS_VALUE(VR2_OBJECT_BYTES),
        [SIZE_OF + RECORD_ROAD] = IS_VALUE(0x24),
        [SIZE_OF + RECORD_GROUP] = IS_VALUE(16),
        [SIZE_OF + RECORD_MESH] = IS_VALUE(0x20),
        [SIZE_OF + RECORD_DESCRIPTOR] = IS_VALUE(8),
        [ROAD_UVS] = IS_CHOICE(CHOICE_FROM_RECTANGLE),
        [ROAD_COLOURS] = IS_VALUE(2),
        OPEN_PAIR(ROOT_OBJECTS), OPEN_PAIR(ROOT_ROADS), OPEN_PAIR(ROOT_GROUPS),
        OPEN_PAIR(ROOT_MAPPINGS), [SIZE_OF + RECORD_MAPPING] = IS_OPEN, [ROOT_CLUTS] = IS_OPEN,
        [OBJECT_ROAD] = IS_OPEN, OPEN_PAIR(OBJECT_GROUP_1), [ROAD_STREAMS] = IS_OPEN,
    },
    .read = read_track,
};
// clang-format on
