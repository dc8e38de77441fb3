#include "tree/folders/formats.h"

#include "model/decode/models.h"
#include "model/decode/textures.h"
#include "model/read/roots.h"

static const struct format formats[] = {
    {"texture_bank", textures_probe, textures_decode, .yields[ITEM_PICTURE] = true,
     .has_folder = true},
    {"model", roots_probe, models_decode, .yields[ITEM_MODEL] = true, .has_folder = true},
    {"sound_group", sound_group_probe, sound_group_decode, .streams = true,
     .yields[ITEM_SOUND] = true, .has_folder = true},
    {"executable", executable_probe, executable_decode, .streams = true},
    {"tim", tim_probe, tim_decode, .yields[ITEM_PICTURE] = true},
    {"vag", vag_probe, vag_decode, .streams = true, .yields[ITEM_SOUND] = true},
    {"cd_stream", stream_probe, stream_decode, .streams = true,
     .yields = {[ITEM_MOVIE] = true, [ITEM_SOUND] = true}, .has_folder = true},
};

const struct format *formats_identify(struct probe *probe)
{
    const struct probe blank = {
        .source = probe->source, .head = probe->head, .is_loose = probe->is_loose};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *probe = blank;
        if (formats[i].probe(probe))
            return &formats[i];
    }
    *probe = blank;
    return NULL;
}

const char *kind_name(enum kind kind)
{
    static const char *const names[] = {
        [KIND_DATA] = "data",
        [KIND_TEXTURES] = "textures",
        [KIND_CAR_HIGH] = "car_high",
        [KIND_CAR_MEDIUM] = "car_medium",
        [KIND_CAR_LOW] = "car_low",
        [KIND_TRACK] = "track",
        [KIND_CAR] = "car",
        [KIND_TRACK_HIGH] = "track_high",
        [KIND_TRACK_MEDIUM] = "track_medium",
        [KIND_TRACK_LOW] = "track_low",
        [KIND_SOUNDS] = "sounds",
        [KIND_MOVIE] = "movie",
    };
    return names[kind];
}
