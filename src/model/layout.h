/*
 * A layout: where one model format keeps each of its fields. It is a plain value, and the table in
 * layout.c says what each field may be. edenfs-formats(7) has the glossary.
 */
#ifndef MODEL_LAYOUT_H
#define MODEL_LAYOUT_H

#include "base/span.h"

enum record {
    RECORD_NONE,
    RECORD_ROOT,
    RECORD_OBJECT,
    RECORD_ROAD,
    RECORD_GROUP,
    RECORD_HEADER, /* of a PC group's table of meshes */
    RECORD_MESH,
    RECORD_DESCRIPTOR,
    RECORD_TAIL, /* what follows the GPU packets of a car's face */
    RECORD_TRIANGLE,
    RECORD_QUAD,
    RECORD_BILLBOARD,
    RECORD_AUXILIARY,
    RECORD_MAPPING,
    RECORD_RECTANGLE,
    RECORD_MATERIAL,
    RECORD_ROAD_MAP,
    RECORD_PROP,
    RECORD_SPRITE,
    RECORD_PLACEMENT,
    RECORD_KINDS
};

enum { FACE_TYPES = 12 };

/* The count of a table or list is the field after its pointer. */
enum field {
    NO_FIELD,
    SIZE_OF = NO_FIELD, /* plus a record */
    ROOT_OBJECTS = SIZE_OF + RECORD_KINDS,
    ROOT_OBJECT_COUNT,
    ROOT_ROADS,
    ROOT_ROAD_COUNT,
    ROOT_GROUPS,
    ROOT_GROUP_COUNT,
    ROOT_MESHES,
    ROOT_MESH_COUNT,
    ROOT_DESCRIPTORS,
    ROOT_DESCRIPTOR_COUNT,
    ROOT_MAPPINGS,
    ROOT_MAPPING_COUNT,
    ROOT_CLUTS,
    ROOT_CLUT_COUNT,
    ROOT_MATERIALS,
    ROOT_MATERIAL_COUNT,
    ROOT_ROAD_MAP,
    ROOT_ROAD_MAP_COUNT,
    OBJECT_ROAD,
    OBJECT_GROUP_1,
    OBJECT_GROUP_2,
    OBJECT_PROPS,
    OBJECT_PROP_COUNT,
    OBJECT_SPRITES,
    OBJECT_SPRITE_COUNT,
    GROUP_MESHES,
    GROUP_MESH_COUNT,
    MESH_DESCRIPTORS,
    MESH_DESCRIPTOR_COUNT,
    DESCRIPTOR_FACES,
    DESCRIPTOR_FACE_COUNT,
    DESCRIPTOR_TYPE,
    FACES_OF_TYPE,                              /* plus a type */
    COUNT_OF_TYPE = FACES_OF_TYPE + FACE_TYPES, /* plus a type */
    AUXILIARY_COUNT = COUNT_OF_TYPE + 8,
    SHORT_TAIL_INDICES = COUNT_OF_TYPE + FACE_TYPES,
    TAIL_INDICES,
    TRIANGLE_INDICES,
    QUAD_INDICES,
    VERTICES,
    MESH_MATRIX,
    MESH_TRANSLATION,
    MATRIX_ORDER,
    RECTANGLE,
    MATERIAL_PAGE,
    ROAD_MAP_MATERIAL,
    DESCRIPTOR_TEXTURE,
    TRIANGLE_MATERIAL, /* the UVs of a face are the field after its material */
    TRIANGLE_UVS,
    QUAD_MATERIAL,
    QUAD_UVS,
    BILLBOARD_MATERIAL,
    BILLBOARD_UVS,
    BILLBOARD_SIZE,
    ROAD_STREAMS,
    ROAD_UVS,
    ROAD_COLOURS,
    PROP_MESH,
    PROP_MATRIX,
    PROP_POSITION,
    SPRITE_BILLBOARD,
    SPRITE_POSITION,
    SPRITE_ANGLE,
    PLACEMENTS,
    PLACEMENT_COUNT,
    FIRST_PAGE,
    PALETTE_COLUMN,
    PALETTE_ROW,
    FIELD_COUNT
};

/* What an offset alone does not say. */
enum choice {
    CHOICE_PLAIN,
    CHOICE_NONE,
    CHOICE_ONE,
    CHOICE_ZERO_MARK,
    CHOICE_ONES_MARK,
    CHOICE_POINTER,
    CHOICE_DOUBLE_POINTER,
    CHOICE_INDEX,
    CHOICE_PARALLEL,
    CHOICE_DIRECT,
    CHOICE_INDIRECT,
    CHOICE_FROM_RECTANGLE,
    CHOICE_FROM_PAGE,
    CHOICE_TEXELS,
    CHOICE_WORDS,
    CHOICE_ROWS,
    CHOICE_COLUMNS,
    CHOICE_PAGE,
    CHOICE_MATERIAL,
    CHOICE_KINDS
};

/* The bytes that a field takes up. */
enum shape {
    SHAPE_END, /* of a list of forms */
    SHAPE_NOWHERE,
    SHAPE_VALUE,
    SHAPE_POINTER,
    SHAPE_NUMBER,
    SHAPE_MARK,
    SHAPE_BYTE,
    SHAPE_SHORT,
    SHAPE_2_SHORTS,
    SHAPE_3_SHORTS,
    SHAPE_4_SHORTS,
    SHAPE_3_INDICES,
    SHAPE_4_INDICES,
    SHAPE_3_UVS,
    SHAPE_4_UVS,
    SHAPE_MATRIX,
    SHAPE_TRANSLATION,
    SHAPE_FLOAT_MATRIX,
    SHAPE_FLOAT_TRANSLATION,
    SHAPE_KINDS
};

/* A field is `items` runs of `run` numbers. Widths and steps are in order of preference. */
struct shape_info {
    uint8_t items, run;
    uint8_t widths[3], steps[4];
};

/* One way in which a field may be stored. */
struct form {
    uint8_t shape, record, choice;
};

enum { MOST_FORMS = 5 };

struct field_info {
    const char *name;
    const char *meaning; /* completes "could not find ..." */
    struct form forms[MOST_FORMS + 1];
    uint16_t lowest, highest, interval; /* of a SHAPE_VALUE */
};

extern const struct field_info fields[FIELD_COUNT];
extern const struct shape_info shapes[SHAPE_KINDS];
extern const char *const record_names[RECORD_KINDS];
extern const char *const choice_names[CHOICE_KINDS];

/* A form with its numbers filled in. */
struct place {
    struct form form;
    uint8_t width, step;
    uint8_t corners[4]; /* UVs have an offset for each corner instead of a step */
    uint16_t offset, value;
};

enum standing {
    ABSENT, /* the format has no such field */
    OPEN,
    STATED,
    SOLVED,
    ASSUMED,
    PINNED,
};

/* Why a field is open. */
enum obstacle { NOT_ASKED, NOTHING_FITS, TIED, OUT_OF_STEPS, PIN_REFUSED };

/* A car's descriptor has 18 shorts, and all but a few may be zero throughout a sample. */
enum { MOST_EQUALS = 16 };

struct answer {
    struct place place;
    uint8_t standing, obstacle;
    /* Other numbers in the record that held the same values throughout the sample. */
    uint8_t equal_count;
    struct {
        uint16_t offset, width;
    } equals[MOST_EQUALS];
    float margin; /* 1 where nothing else fitted; near 0 where something nearly won */
};

struct layout {
    struct answer of[FIELD_COUNT];
};

static inline bool is_known(const struct layout *layout, enum field field)
{
    return layout->of[field].standing > OPEN;
}

static inline const struct place *place_of(const struct layout *layout, enum field field)
{
    return &layout->of[field].place;
}

static inline enum choice choice_of(const struct layout *layout, enum field field)
{
    return layout->of[field].place.form.choice;
}

/* 0 where the format has no such record, or its size is open. */
static inline uint32_t record_size(const struct layout *layout, enum record record)
{
    return layout->of[SIZE_OF + record].place.value;
}

static inline bool shape_is_uvs(enum shape shape)
{
    return shape == SHAPE_3_UVS || shape == SHAPE_4_UVS;
}

static inline uint32_t item_offset(const struct place *place, uint32_t item)
{
    return shape_is_uvs(place->form.shape) ? place->corners[item]
                                           : place->offset + item * place->step;
}

/* The offset after its last byte. */
uint32_t place_end(const struct place *place);
bool place_covers(const struct place *place, uint32_t offset, uint32_t length);
bool places_overlap(const struct place *a, const struct place *b);
bool places_equal(const struct place *a, const struct place *b);

#endif
