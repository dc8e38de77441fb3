/* What the references state about one model format. */
#ifndef MODEL_FORMAT_H
#define MODEL_FORMAT_H

#include "asset/geometry.h"
#include "model/layout.h"

/* A PlayStation face record, or a billboard. An auxiliary pass has neither size nor corners. */
struct face_kind {
    uint8_t type, size, corners;
    uint8_t indices, indices_at; /* their field, and where its record starts in the face */
    uint8_t material;            /* its field, in tracks */
    uint8_t uv_step;             /* in cars; 0 for a face with no UVs */
};

enum game { VR2_PC, VR2_PSX, NFS5 };

/* Offsets of the pointers in a road record. */
struct road_format {
    uint8_t positions, colours, surfaces;
};

struct reading;

struct model_format {
    const char *name;
    enum game game;
    bool is_track;
    uint16_t version, variant_bits;
    struct transform axes;         /* from the game's to Y up */
    const struct face_kind *kinds; /* none on PC, where faces are strips */
    size_t kind_count;
    struct road_format road;
    /* Stated bytes that are no field of the layout, and so are never a candidate for one. */
    struct {
        uint16_t from, to;
    } stated_bytes[RECORD_KINDS];
    /* Each field that the format has: stated, or else open. */
    struct layout blank;
    /* Adds the faces of a surveyed scene. */
    void (*read)(struct reading *reading);
};

// clang-format off
#define IS_OPEN {.standing = OPEN}
#define IS_VALUE(number) {.place = {.form = {SHAPE_VALUE}, .value = (number)}, .standing = STATED}
#define IS_CHOICE(choice) {.place = {.form = {SHAPE_NOWHERE, RECORD_NONE, choice}}, .standing = STATED}
#define IS_AT(record, at, bytes) \
    {.place = {.form = {SHAPE_NUMBER, record}, .width = (bytes), .offset = (at)}, .standing = STATED}
#define PAIR_AT(field, record, at) [field] = IS_AT(record, at, 4), [(field) + 1] = IS_AT(record, (at) + 4, 4)
#define OPEN_PAIR(field) [field] = IS_OPEN, [(field) + 1] = IS_OPEN
#define OPEN_TYPE(type) [FACES_OF_TYPE + (type)] = IS_OPEN, [COUNT_OF_TYPE + (type)] = IS_OPEN
// clang-format on

static inline bool format_has(const struct model_format *format, enum field field)
{
    return format->blank.of[field].standing != ABSENT;
}

static inline bool format_leaves_open(const struct model_format *format, enum field field)
{
    return format->blank.of[field].standing == OPEN;
}

/* Whether a field of this format could be stored so: PC has floats where PlayStation has not. */
static inline bool format_allows(const struct model_format *format, struct form form)
{
    const bool is_float = form.shape == SHAPE_FLOAT_MATRIX || form.shape == SHAPE_FLOAT_TRANSLATION;
    const bool is_fixed = form.shape == SHAPE_MATRIX || form.shape == SHAPE_TRANSLATION;
    return !(format->game == VR2_PC ? is_fixed : is_float) &&
           (!form.record || format_has(format, SIZE_OF + form.record));
}

#endif
