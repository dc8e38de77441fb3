/* Every choice that the references leave to a format, made by lot. Any number of scenes can be
 * written in one layout. */
#ifndef WRITER_LAYOUT_H
#define WRITER_LAYOUT_H

#include "writer/design.h"

/* The unstated fields that can be erased. */
enum field_name {
    FIELD_NONE,
    GROUP_MESHES,
    GROUP_COUNT,
    MESH_DESCRIPTORS,
    MESH_COUNT,
    VERTEX_POOL,
    DESCRIPTOR_TYPE,
    DESCRIPTOR_COUNT,
    DESCRIPTOR_FACES,
    MESH_MATRIX,
    MESH_TRANSLATION,
    FACE_INDICES,
    FACE_UVS,
    FACE_MATERIAL,
    MATERIAL_PAGE,
    ROAD_MAP_MATERIAL,
    OBJECT_ROAD,
    OBJECT_GROUP_1,
    OBJECT_GROUP_2,
    ROOT_ROADS,
    ROOT_GROUPS,
    ROOT_MAPPINGS,
    PROP_MESH,
    PROP_MATRIX,
    PROP_POSITION,
    PLACEMENTS,
    PLACEMENT_COUNT,
    SPRITE_BILLBOARD,
    SPRITE_POSITION,
    FIELD_NAMES,
};

/* The records whose spare bytes hold decoys. */
enum form_name {
    GROUP_FORM,
    MESH_FORM,
    DESCRIPTOR_FORM,
    OBJECT_FORM,
    PROP_FORM,
    SPRITE_FORM,
    FORM_NAMES,
};

enum decoy {
    DECOY_ZERO,
    DECOY_NOISE,
    DECOY_CONSTANT,
    DECOY_FLAGS,
    DECOY_COUNTER,
    DECOY_SMALL_CONSTANT,
    DECOY_KINDS
};

enum { LARGEST_RECORD = 0x1A0, MOST_TYPE_SLOTS = 8, AUXILIARY_TYPE = 8, BILLBOARD_TYPE = 7 };

struct record_form {
    int size;
    bool taken[LARGEST_RECORD];
    uint8_t decoys[LARGEST_RECORD / 4]; /* the kind in each word */
    uint32_t constants[LARGEST_RECORD / 4];
};

struct field_place {
    enum form_name form;
    int offset, width; /* the width is 0 if no form has the field */
};

enum descriptor_style { ONE_TYPE_EACH, COUNT_FOR_EACH_TYPE, LIST_FOR_EACH_TYPE };

/* Where a descriptor that serves all types keeps the pointer and the count of one. */
struct type_slot {
    int type, pointer, count;
};

enum list_end { COUNTED, ENDS_WITH_ZEROS, ENDS_WITH_ONES };

/* Offsets in a track's triangle, quad or billboard. */
struct face_form {
    int indices, index_step, uvs[4], material, dimensions;
};

enum { TRIANGLE_FACE, QUAD_FACE, BILLBOARD_FACE, FACE_FORMS };

enum box_fit { BOX_TIGHT, BOX_PADDED, BOX_OF_BODY };

/* A matrix for row vectors is stored transposed, with the translation as its last row. */
enum pc_transform {
    PC_BAKED,
    PC_TRANSLATION,
    PC_3X4,
    PC_4X4,
    PC_4X4_FOR_ROW_VECTORS,
    PC_TRANSFORMS
};

enum page_place { PAGE_IN_RECTANGLE_AT_8, PAGE_IN_RECTANGLE_AT_14, PAGE_IN_MAPPING_AT_16 };

/* A PC material, or an entry of the road map. */
struct lookup_form {
    int size, value;
};

enum root_table {
    DESCRIPTOR_TABLE,
    GROUP_TABLE,
    STREAM_TABLE,
    ROAD_TABLE,
    OBJECT_TABLE,
    RECTANGLE_TABLE,
    CLUT_TABLE,
    UNKNOWN_TABLE,
    MAPPING_TABLE,
    ROOT_TABLES,
};

struct written_layout {
    enum model_kind kind;
    uint64_t rough, seed;
    enum field_name erased;
    struct record_form forms[FORM_NAMES];
    struct field_place fields[FIELD_NAMES];

    /* Meshes and their faces. */
    int normals_offset, noise_offset; /* under ROUGH_SECOND_POOL */
    enum list_end descriptors_end;
    enum descriptor_style descriptor_style;
    struct type_slot slots[MOST_TYPE_SLOTS]; /* in the order in which their faces are stored */
    int slot_count, slot_count_width;
    int auxiliary_size; /* of a type-8 record, if that type has a slot */
    bool halves_meshes; /* each half has a descriptor with slots */
    bool empty_lists_are_null;
    int index_width; /* in track faces and in 12-byte tails */
    struct face_form faces[FACE_FORMS];
    bool uvs_from_page;

    /* Cars. */
    bool box_by_axis;
    enum box_fit box_fit;
    int box_padding; /* percent of the size, on each side */
    enum pc_transform pc_transform;
    int translation_step;
    int centre_offset, box_offset; /* of a PC mesh's own bounds; 0 if it has none */

    /* Tracks. */
    int version;
    int root_pointers[ROOT_TABLES], root_counts[ROOT_TABLES];
    int mapping_size;
    enum page_place page_place;
    struct lookup_form material, road_map;
    int material_rectangle;     /* its offset, under ROUGH_PC_RECTANGLES */
    int road_map_pointers;      /* how many lead from an entry to its material: 0, 1 or 2 */
    bool strips_name_materials; /* and not pages */
};

/* The bytes of `erased` keep the decoy that lay under them. Erasing moves no other field. */
struct written_layout choose_layout(enum model_kind kind, uint64_t rough, uint64_t seed,
                                    enum field_name erased);

static inline bool is_in_descriptor(const struct written_layout *layout, enum field_name field)
{
    return layout->fields[field].width && layout->fields[field].form == DESCRIPTOR_FORM;
}

#endif
