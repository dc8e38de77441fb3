#include "model/layout.h"

const char *const record_names[RECORD_KINDS] = {
    [RECORD_ROOT] = "root",
    [RECORD_OBJECT] = "object",
    [RECORD_ROAD] = "road",
    [RECORD_GROUP] = "group",
    [RECORD_HEADER] = "header",
    [RECORD_MESH] = "mesh",
    [RECORD_DESCRIPTOR] = "descriptor",
    [RECORD_TAIL] = "tail",
    [RECORD_TRIANGLE] = "triangle",
    [RECORD_QUAD] = "quad",
    [RECORD_BILLBOARD] = "billboard",
    [RECORD_AUXILIARY] = "auxiliary",
    [RECORD_MAPPING] = "mapping",
    [RECORD_RECTANGLE] = "rectangle",
    [RECORD_MATERIAL] = "material",
    [RECORD_ROAD_MAP] = "road_map",
    [RECORD_PROP] = "prop",
    [RECORD_SPRITE] = "runtime_sprite",
    [RECORD_PLACEMENT] = "placement",
};

const char *const choice_names[CHOICE_KINDS] = {
    [CHOICE_NONE] = "none",
    [CHOICE_ONE] = "always one",
    [CHOICE_ZERO_MARK] = "ends at zero",
    [CHOICE_ONES_MARK] = "ends at all ones",
    [CHOICE_POINTER] = "a pointer",
    [CHOICE_DOUBLE_POINTER] = "a pointer to a pointer",
    [CHOICE_INDEX] = "an index",
    [CHOICE_PARALLEL] = "the tables are parallel",
    [CHOICE_DIRECT] = "direct",
    [CHOICE_INDIRECT] = "through a descriptor",
    [CHOICE_FROM_RECTANGLE] = "from the rectangle",
    [CHOICE_FROM_PAGE] = "from the page",
    [CHOICE_TEXELS] = "in texels",
    [CHOICE_WORDS] = "in words",
    [CHOICE_ROWS] = "by rows",
    [CHOICE_COLUMNS] = "by columns",
    [CHOICE_PAGE] = "a page",
    [CHOICE_MATERIAL] = "a material",
};

/* No count reaches 65,536, so a 32-bit one reads rightly by its lower half. */
const struct shape_info shapes[SHAPE_KINDS] = {
    [SHAPE_POINTER] = {1, 1, {4}},
    [SHAPE_NUMBER] = {1, 1, {2, 1}},
    [SHAPE_MARK] = {1, 1, {4, 2, 1}},
    [SHAPE_BYTE] = {1, 1, {1}},
    [SHAPE_SHORT] = {1, 1, {2}},
    [SHAPE_2_SHORTS] = {1, 2, {2}},
    [SHAPE_3_SHORTS] = {1, 3, {2}},
    [SHAPE_4_SHORTS] = {1, 4, {2}},
    [SHAPE_3_INDICES] = {3, 1, {2, 1}, {1, 2, 3, 4}},
    [SHAPE_4_INDICES] = {4, 1, {2, 1}, {1, 2, 3, 4}},
    [SHAPE_3_UVS] = {3, 2, {1}},
    [SHAPE_4_UVS] = {4, 2, {1}},
    [SHAPE_MATRIX] = {3, 3, {2}, {6}},
    [SHAPE_TRANSLATION] = {3, 1, {4}, {4}},
    [SHAPE_FLOAT_MATRIX] = {3, 3, {4}, {12, 16}},
    [SHAPE_FLOAT_TRANSLATION] = {3, 1, {4}, {4, 16}},
};

// clang-format off
#define VALUE {SHAPE_VALUE}
#define JUST(choice) {SHAPE_NOWHERE, RECORD_NONE, CHOICE_##choice}
#define POINTER(record) {SHAPE_POINTER, RECORD_##record}
#define NUMBER(record) {SHAPE_NUMBER, RECORD_##record}
#define AS(choice, shape, record) {SHAPE_##shape, RECORD_##record, CHOICE_##choice}
#define MARKS(record) AS(ZERO_MARK, MARK, record), AS(ONES_MARK, MARK, record)
#define ORIGINS(shape, record) AS(FROM_RECTANGLE, shape, record), AS(FROM_PAGE, shape, record)

#define TABLE(field, name) \
    [field] = {"root." name, "where the root points to its " name, {POINTER(ROOT)}}, \
    [(field) + 1] = {"root." name ".count", "where the root stores its number of " name, {NUMBER(ROOT)}}
#define TYPE(n) \
    [FACES_OF_TYPE + (n)] = {"descriptor.type_" #n ".faces", \
        "where a descriptor points to its faces of type " #n, {JUST(NONE), POINTER(DESCRIPTOR)}}, \
    [COUNT_OF_TYPE + (n)] = {"descriptor.type_" #n ".count", \
        "where a descriptor stores its number of faces of type " #n, {JUST(NONE), NUMBER(DESCRIPTOR)}}

/* A field that every format states needs no row. Where a field has a default, it is the first form. */
const struct field_info fields[FIELD_COUNT] = {
    [SIZE_OF + RECORD_GROUP] = {"group.size", "the size of a group of meshes", {VALUE}, 8, 32, 4},
    [SIZE_OF + RECORD_DESCRIPTOR] = {"descriptor.size", "the size of a descriptor", {VALUE}, 8, 16, 4},
    [SIZE_OF + RECORD_AUXILIARY] = {"descriptor.type_8.size", "the size of a record of type 8", {VALUE}, 0, 256, 4},
    [SIZE_OF + RECORD_MAPPING] = {"mapping.size", "the size of a material mapping", {VALUE}, 20, 24, 4},
    [SIZE_OF + RECORD_MATERIAL] = {"material.size", "the size of a material", {VALUE}, 1, 128, 1},
    [SIZE_OF + RECORD_ROAD_MAP] = {"road_map.size", "the size of an entry of the road map", {VALUE}, 1, 128, 1},
    TABLE(ROOT_OBJECTS, "objects"),
    TABLE(ROOT_ROADS, "roads"),
    TABLE(ROOT_GROUPS, "groups"),
    TABLE(ROOT_MAPPINGS, "mappings"),
    [ROOT_CLUTS] = {"root.cluts", "where the root points to its table of palettes", {POINTER(ROOT)}},
    [OBJECT_ROAD] = {"object.road", "how an object names its stretch of road",
        {AS(POINTER, POINTER, OBJECT), JUST(PARALLEL), AS(INDEX, NUMBER, OBJECT)}},
    [OBJECT_GROUP_1] = {"object.group_1", "where an object points to its first group of meshes", {POINTER(OBJECT)}},
    [OBJECT_GROUP_2] = {"object.group_2", "where an object points to its second group of meshes",
        {JUST(NONE), POINTER(OBJECT)}},
    [GROUP_MESHES] = {"group.meshes", "where a group points to its meshes", {POINTER(GROUP)}},
    [GROUP_MESH_COUNT] = {"group.meshes.count", "where a group stores its number of meshes",
        {NUMBER(GROUP), NUMBER(HEADER), MARKS(MESH)}},
    [MESH_DESCRIPTORS] = {"mesh.descriptors", "where a mesh points to its face lists", {POINTER(MESH)}},
    [MESH_DESCRIPTOR_COUNT] = {"mesh.descriptors.count", "where a mesh stores its number of face lists",
        {NUMBER(MESH), JUST(ONE), MARKS(DESCRIPTOR)}},
    [DESCRIPTOR_FACES] = {"descriptor.faces", "where a descriptor points to its faces", {POINTER(DESCRIPTOR)}},
    [DESCRIPTOR_FACE_COUNT] = {"descriptor.faces.count", "where a descriptor stores its number of faces",
        {NUMBER(DESCRIPTOR)}},
    [DESCRIPTOR_TYPE] = {"descriptor.type", "where a descriptor stores the type of its faces", {NUMBER(DESCRIPTOR)}},
    TYPE(0), TYPE(1), TYPE(2), TYPE(3), TYPE(4), TYPE(5), TYPE(6), TYPE(7), TYPE(8), TYPE(10), TYPE(11),
    [TAIL_INDICES] = {"tail.indices", "the width of a face's vertex indices", {{SHAPE_4_INDICES, RECORD_TAIL}}},
    [TRIANGLE_INDICES] = {"face_type_0.indices", "where a triangle stores its vertex indices",
        {{SHAPE_3_INDICES, RECORD_TRIANGLE}}},
    [QUAD_INDICES] = {"face_type_1.indices", "where a quad stores its vertex indices",
        {{SHAPE_4_INDICES, RECORD_QUAD}}},
    [VERTICES] = {"vertices", "where a mesh points to its vertices", {POINTER(MESH), POINTER(DESCRIPTOR)}},
    [MESH_MATRIX] = {"mesh.matrix", "where a mesh stores its rotation",
        {JUST(NONE), {SHAPE_MATRIX, RECORD_MESH}, {SHAPE_FLOAT_MATRIX, RECORD_MESH}}},
    [MESH_TRANSLATION] = {"mesh.translation", "where a mesh stores its position",
        {JUST(NONE), {SHAPE_TRANSLATION, RECORD_MESH}, {SHAPE_FLOAT_TRANSLATION, RECORD_MESH}}},
    [MATRIX_ORDER] = {"mesh.matrix.order", "whether a matrix is stored by rows or by columns",
        {JUST(ROWS), JUST(COLUMNS)}},
    [RECTANGLE] = {"rectangle", "where a material stores its rectangle",
        {JUST(NONE), AS(TEXELS, 4_SHORTS, RECTANGLE), AS(WORDS, 4_SHORTS, RECTANGLE), AS(TEXELS, 4_SHORTS, MATERIAL)}},
    [MATERIAL_PAGE] = {"material.page", "where a material stores its texture page",
        {{SHAPE_BYTE, RECORD_RECTANGLE}, {SHAPE_BYTE, RECORD_MAPPING}, {SHAPE_BYTE, RECORD_MATERIAL}}},
    [ROAD_MAP_MATERIAL] = {"road_map.material", "where the road map names a material",
        {AS(INDEX, NUMBER, ROAD_MAP), AS(POINTER, POINTER, ROAD_MAP), AS(DOUBLE_POINTER, POINTER, ROAD_MAP)}},
    [DESCRIPTOR_TEXTURE] = {"descriptor.texture", "whether a descriptor names a page or a material",
        {JUST(PAGE), JUST(MATERIAL)}},
    [TRIANGLE_MATERIAL] = {"face_type_0.material", "where a triangle stores its material",
        {NUMBER(TRIANGLE), NUMBER(DESCRIPTOR)}},
    [TRIANGLE_UVS] = {"face_type_0.uvs", "where a triangle stores its UVs", {ORIGINS(3_UVS, TRIANGLE)}},
    [QUAD_MATERIAL] = {"face_type_1.material", "where a quad stores its material", {NUMBER(QUAD), NUMBER(DESCRIPTOR)}},
    [QUAD_UVS] = {"face_type_1.uvs", "where a quad stores its UVs", {ORIGINS(4_UVS, QUAD)}},
    [BILLBOARD_MATERIAL] = {"sprite.material", "where a sprite stores its material", {NUMBER(BILLBOARD)}},
    [BILLBOARD_UVS] = {"sprite.uvs", "where a sprite stores its UVs", {ORIGINS(4_UVS, BILLBOARD)}},
    [BILLBOARD_SIZE] = {"sprite.size", "where a sprite stores its width and height",
        {{SHAPE_2_SHORTS, RECORD_BILLBOARD}}},
    [ROAD_STREAMS] = {"road.streams", "how a road points to its UVs", {JUST(DIRECT), JUST(INDIRECT)}},
    [ROAD_UVS] = {"road.uvs", "where a road's UVs count from", {JUST(FROM_RECTANGLE), JUST(FROM_PAGE)}},
    [ROAD_COLOURS] = {"road.colours", "the size of a road's vertex colour", {VALUE}, 0, 4, 2},
    [PROP_MESH] = {"prop.mesh", "where a prop points to its mesh", {POINTER(PROP)}},
    [PROP_MATRIX] = {"prop.matrix", "where a prop stores its rotation", {{SHAPE_MATRIX, RECORD_PROP}}},
    [PROP_POSITION] = {"prop.position", "where a prop stores its position", {{SHAPE_3_SHORTS, RECORD_PROP}}},
    [SPRITE_BILLBOARD] = {"runtime_sprite.billboard", "where a runtime sprite points to its picture",
        {AS(DIRECT, POINTER, SPRITE), AS(INDIRECT, POINTER, SPRITE)}},
    [SPRITE_POSITION] = {"runtime_sprite.position", "where a runtime sprite stores its position",
        {{SHAPE_3_SHORTS, RECORD_SPRITE}}},
    [SPRITE_ANGLE] = {"runtime_sprite.angle", "where a runtime sprite stores its angle",
        {JUST(NONE), {SHAPE_SHORT, RECORD_SPRITE}}},
    [PLACEMENTS] = {"sprite_placements", "where the positions of local sprites are",
        {POINTER(OBJECT), POINTER(GROUP), POINTER(MESH)}},
    [PLACEMENT_COUNT] = {"sprite_placements.count", "how many local sprites have a position",
        {NUMBER(OBJECT), NUMBER(GROUP), NUMBER(MESH)}},
    [FIRST_PAGE] = {"bank.first_page", "the number of the bank's first page", {VALUE}, 0, 255, 1},
    [PALETTE_COLUMN] = {"bank.palette_column", "the address of the bank's first palette", {VALUE}, 0, 63, 1},
    [PALETTE_ROW] = {"bank.palette_row", "the address of the bank's first palette", {VALUE}, 0, 511, 1},
};
// clang-format on

static uint32_t item_bytes(const struct place *place)
{
    return (uint32_t)shapes[place->form.shape].run * place->width;
}

uint32_t place_end(const struct place *place)
{
    const uint32_t items = shapes[place->form.shape].items;
    return items ? item_offset(place, items - 1) + item_bytes(place) : 0;
}

bool place_covers(const struct place *place, uint32_t offset, uint32_t length)
{
    for (uint32_t i = 0; i < shapes[place->form.shape].items; i++)
        if (item_offset(place, i) < offset + length &&
            offset < item_offset(place, i) + item_bytes(place))
            return true;
    return false;
}

bool places_overlap(const struct place *a, const struct place *b)
{
    for (uint32_t i = 0; a->form.record == b->form.record && i < shapes[a->form.shape].items; i++)
        if (place_covers(b, item_offset(a, i), item_bytes(a)))
            return true;
    return false;
}

bool places_equal(const struct place *a, const struct place *b)
{
    return a->form.shape == b->form.shape && a->form.record == b->form.record &&
           a->form.choice == b->form.choice && a->width == b->width && a->step == b->step &&
           memcmp(a->corners, b->corners, sizeof a->corners) == 0 && a->offset == b->offset &&
           a->value == b->value;
}
