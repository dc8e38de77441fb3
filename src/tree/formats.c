#include "tree/formats.h"

#define ALWAYS ".bin .json .txt "

static const struct format formats[] = {
    {"texture_bank", textures_probe, textures_decode, false, SHOWN_AS_FOLDER, ALWAYS ".png "},
    {"model", models_probe, models_decode, false, SHOWN_AS_FOLDER, ALWAYS ".obj .mtl .glb .png "},
    {"sound_group", sound_group_probe, sound_group_decode, true, SHOWN_AS_FOLDER, ALWAYS ".wav "},
    {"executable", executable_probe, executable_decode, true, SHOWN_AS_INFO, ALWAYS},
    {"tim", tim_probe, tim_decode, false, SHOWN_AS_PICTURE, ALWAYS ".png "},
    {"vag", vag_probe, vag_decode, true, SHOWN_AS_SOUND, ALWAYS ".wav "},
    {"cd_stream", stream_probe, stream_decode, true, SHOWN_AS_FOLDER, ALWAYS ".wav .str "},
};

const struct format *formats_identify(struct probe *probe)
{
    const struct probe blank = {.source = probe->source, .head = probe->head};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *probe = blank;
        if (formats[i].probe(probe))
            return &formats[i];
    }
    *probe = blank;
    return NULL;
}

const char *formats_extensions(const struct format *format)
{
    return format ? format->extensions : ALWAYS;
}

const char *kind_name(enum kind kind)
{
    static const char *const names[] = {
        [KIND_DATA] = "data",         [KIND_TEXTURES] = "textures",
        [KIND_CAR_HIGH] = "car_high", [KIND_CAR_MEDIUM] = "car_medium",
        [KIND_CAR_LOW] = "car_low",   [KIND_TRACK] = "track",
        [KIND_SOUNDS] = "sounds",     [KIND_MOVIE] = "movie",
    };
    return names[kind];
}
