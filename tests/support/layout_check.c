#include "support/layout_check.h"

struct comparison {
    const struct written_layout *written;
    const json_t *answers;
    struct bytes differences;
};

static const json_t *part_of(const struct comparison *comparison, const char *name, const char *key)
{
    return json_object_get(json_object_get(comparison->answers, name), key);
}

static bool is_number(const json_t *value, int number)
{
    return json_is_integer(value) && json_integer_value(value) == number;
}

static bool says(const struct comparison *comparison, const char *name, const char *key,
                 const char *text)
{
    const json_t *value = part_of(comparison, name, key);
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static void note(struct comparison *comparison, const char *name, const char *key,
                 const char *wanted)
{
    char answer[300] = "";
    json_dumpb(json_object_get(comparison->answers, name), answer, sizeof answer - 1, JSON_COMPACT);
    put_text(&comparison->differences, writer_format("%s was written with %s %s, but is %s\n", name,
                                                     key, wanted, *answer ? answer : "missing"));
}

static void check_text(struct comparison *comparison, const char *name, const char *key,
                       const char *text)
{
    if (!says(comparison, name, key, text))
        note(comparison, name, key, text);
}

static void check_number(struct comparison *comparison, const char *name, const char *key,
                         int number)
{
    if (!is_number(part_of(comparison, name, key), number))
        note(comparison, name, key, writer_format("%d", number));
}

static void check_offset(struct comparison *comparison, const char *name, int offset)
{
    const json_t *equals = part_of(comparison, name, "equal_at");
    for (size_t i = 0; i < json_array_size(equals); i++)
        if (is_number(json_array_get(equals, i), offset))
            return;
    check_number(comparison, name, "offset", offset);
}

static void check_field(struct comparison *comparison, const char *name, enum field_name field)
{
    check_offset(comparison, name, comparison->written->fields[field].offset);
}

/* A small number is reported as 16 bits wide wherever it can be read so. */
static void check_small_field(struct comparison *comparison, const char *name,
                              enum field_name field)
{
    const struct field_place *place = &comparison->written->fields[field];
    check_field(comparison, name, field);
    if (place->width > 1 && is_number(part_of(comparison, name, "offset"), place->offset))
        check_number(comparison, name, "width", 2);
}

static void check_descriptor_list(struct comparison *comparison)
{
    const struct written_layout *written = comparison->written;
    const char *count = "mesh.descriptors.count";
    check_field(comparison, "mesh.descriptors", MESH_DESCRIPTORS);
    check_field(comparison, "vertices", VERTEX_POOL);
    check_text(comparison, "vertices", "in",
               is_in_descriptor(written, VERTEX_POOL) ? "descriptor" : "mesh");
    /* Where each mesh has one descriptor, any constant one serves as well as a mark. */
    if (written->slot_count &&
        (says(comparison, count, "choice", "always one") ||
         (written->descriptors_end != COUNTED && says(comparison, count, "in", "mesh"))))
        return;
    if (written->descriptors_end == COUNTED)
        check_small_field(comparison, count, MESH_COUNT);
    else
        check_text(comparison, count, "choice",
                   written->descriptors_end == ENDS_WITH_ZEROS ? "ends at zero"
                                                               : "ends at all ones");
}

static void check_descriptor(struct comparison *comparison)
{
    const struct written_layout *written = comparison->written;
    if (written->descriptor_style == ONE_TYPE_EACH) {
        check_field(comparison, "descriptor.faces", DESCRIPTOR_FACES);
        check_small_field(comparison, "descriptor.faces.count", DESCRIPTOR_COUNT);
        check_small_field(comparison, "descriptor.type", DESCRIPTOR_TYPE);
    }
    for (int i = 0; i < written->slot_count; i++) {
        const struct type_slot *slot = &written->slots[i];
        /* Auxiliary records that come last move no faces, and can go unnoticed. */
        if (slot->type == AUXILIARY_TYPE && i + 1 == written->slot_count)
            continue;
        check_offset(comparison, writer_format("descriptor.type_%d.faces", slot->type),
                     slot->pointer);
        check_offset(comparison, writer_format("descriptor.type_%d.count", slot->type),
                     slot->count);
        if (slot->type == AUXILIARY_TYPE)
            check_number(comparison, "descriptor.type_8.size", "value", written->auxiliary_size);
    }
}

static void check_transform(struct comparison *comparison)
{
    const struct written_layout *written = comparison->written;
    /* Any three zeros will do for a translation that moves nothing. */
    if (written->rough & ROUGH_IDENTITY)
        return;
    if (written->fields[MESH_MATRIX].width)
        check_field(comparison, "mesh.matrix", MESH_MATRIX);
    else
        check_text(comparison, "mesh.matrix", "choice", "none");
    if (written->fields[MESH_TRANSLATION].width) {
        check_field(comparison, "mesh.translation", MESH_TRANSLATION);
        check_number(comparison, "mesh.translation", "step", written->translation_step);
    } else {
        check_text(comparison, "mesh.translation", "choice", "none");
    }
}

static const char *uv_origin(const struct written_layout *written)
{
    return written->uvs_from_page ? "from the page" : "from the rectangle";
}

static void check_look(struct comparison *comparison, const char *record,
                       const struct face_form *form, size_t corners)
{
    const char *uvs = writer_format("%s.uvs", record);
    const char *material = writer_format("%s.material", record);
    check_text(comparison, uvs, "choice", uv_origin(comparison->written));
    for (size_t i = 0; i < corners; i++)
        if (!is_number(json_array_get(part_of(comparison, uvs, "offsets"), i), form->uvs[i]))
            note(comparison, uvs, "a corner at", writer_format("%d", form->uvs[i]));
    if (is_in_descriptor(comparison->written, FACE_MATERIAL)) {
        check_field(comparison, material, FACE_MATERIAL);
        check_text(comparison, material, "in", "descriptor");
    } else {
        check_offset(comparison, material, form->material);
    }
}

static void check_psx_track(struct comparison *comparison)
{
    static const int page_offsets[] = {
        [PAGE_IN_RECTANGLE_AT_8] = 8, [PAGE_IN_RECTANGLE_AT_14] = 14, [PAGE_IN_MAPPING_AT_16] = 16};
    const struct written_layout *written = comparison->written;
    for (size_t type = TRIANGLE_FACE; type <= QUAD_FACE; type++) {
        const char *indices = writer_format("face_type_%zu.indices", type);
        check_offset(comparison, indices, written->faces[type].indices);
        check_number(comparison, indices, "width", written->index_width);
        check_number(comparison, indices, "step", written->faces[type].index_step);
        check_look(comparison, writer_format("face_type_%zu", type), &written->faces[type],
                   3 + type);
    }
    check_offset(comparison, "material.page", page_offsets[written->page_place]);
    check_text(comparison, "material.page", "in",
               written->page_place == PAGE_IN_MAPPING_AT_16 ? "mapping" : "rectangle");
}

static void check_groups(struct comparison *comparison)
{
    check_field(comparison, "group.meshes", GROUP_MESHES);
    if (comparison->written->kind != PC_TRACK ||
        !says(comparison, "group.meshes.count", "in", "header"))
        check_small_field(comparison, "group.meshes.count", GROUP_COUNT);
}

/* Roads that lie in the objects' order need no pointer. */
static void check_road_link(struct comparison *comparison)
{
    if (!(comparison->written->rough & ROUGH_ROADS_SHUFFLED) &&
        (says(comparison, "object.road", "choice", "the tables are parallel") ||
         says(comparison, "object.road", "choice", "an index")))
        return;
    check_field(comparison, "object.road", OBJECT_ROAD);
    check_text(comparison, "object.road", "choice", "a pointer");
}

static void check_pc_track(struct comparison *comparison)
{
    static const char *const entries[] = {"an index", "a pointer", "a pointer to a pointer"};
    const struct written_layout *written = comparison->written;
    check_road_link(comparison);
    check_number(comparison, "material.size", "value", written->material.size);
    check_offset(comparison, "material.page", written->material.value);
    check_number(comparison, "road_map.size", "value", written->road_map.size);
    check_offset(comparison, "road_map.material", written->road_map.value);
    check_text(comparison, "road_map.material", "choice", entries[written->road_map_pointers]);
    check_text(comparison, "descriptor.texture", "choice",
               written->strips_name_materials ? "a material" : "a page");
    if (written->rough & ROUGH_PC_RECTANGLES)
        check_offset(comparison, "rectangle", written->material_rectangle);
}

static void check_vr2_track(struct comparison *comparison)
{
    static const char *const tables[ROOT_TABLES] = {[GROUP_TABLE] = "root.groups",
                                                    [ROAD_TABLE] = "root.roads",
                                                    [OBJECT_TABLE] = "root.objects",
                                                    [MAPPING_TABLE] = "root.mappings"};
    const struct written_layout *written = comparison->written;
    for (int i = 0; i < ROOT_TABLES; i++) {
        if (tables[i]) {
            check_offset(comparison, tables[i], written->root_pointers[i]);
            /* Tables of one length may have taken each other's counts. */
            if (i == OBJECT_TABLE || !part_of(comparison, "root.objects.count", "equal_at"))
                check_offset(comparison, writer_format("%s.count", tables[i]),
                             written->root_counts[i]);
        }
    }
    check_offset(comparison, "root.cluts", written->root_pointers[CLUT_TABLE]);
    check_number(comparison, "mapping.size", "value", written->mapping_size);
    check_road_link(comparison);
    check_text(comparison, "road.streams", "choice",
               written->rough & ROUGH_INDIRECT_STREAMS ? "through a descriptor" : "direct");
    /* Twin stages leave the second pointer null. Otherwise the two are alike, in either order. */
    const bool has_second = part_of(comparison, "object.group_2", "offset");
    const bool is_swapped = has_second && is_number(part_of(comparison, "object.group_1", "offset"),
                                                    written->fields[OBJECT_GROUP_2].offset);
    check_field(comparison, "object.group_1", is_swapped ? OBJECT_GROUP_2 : OBJECT_GROUP_1);
    if (has_second)
        check_field(comparison, "object.group_2", is_swapped ? OBJECT_GROUP_1 : OBJECT_GROUP_2);
}

static void check_nfs5_track(struct comparison *comparison)
{
    const struct written_layout *written = comparison->written;
    check_number(comparison, "group.size", "value", written->forms[GROUP_FORM].size);
    /* Lists of one descriptor read alike at any size. */
    if (!written->slot_count)
        check_number(comparison, "descriptor.size", "value", written->forms[DESCRIPTOR_FORM].size);
    check_text(comparison, "road.uvs", "choice", uv_origin(written));
    check_field(comparison, "prop.mesh", PROP_MESH);
    check_field(comparison, "prop.matrix", PROP_MATRIX);
    check_field(comparison, "prop.position", PROP_POSITION);
    check_look(comparison, "sprite", &written->faces[BILLBOARD_FACE], 4);
    check_offset(comparison, "sprite.size", written->faces[BILLBOARD_FACE].dimensions);
    check_field(comparison, "sprite_placements", PLACEMENTS);
    check_field(comparison, "sprite_placements.count", PLACEMENT_COUNT);
    check_field(comparison, "runtime_sprite.billboard", SPRITE_BILLBOARD);
    check_field(comparison, "runtime_sprite.position", SPRITE_POSITION);
    check_offset(comparison, "runtime_sprite.angle", written->fields[SPRITE_POSITION].offset + 6);
}

const char *layout_differences(const struct written_layout *written, const char *folder)
{
    const enum model_kind kind = written->kind;
    struct comparison comparison = {
        written, json_at(writer_format("%s/info.json", folder), "models/0/layout"),
        bytes_of_text("")};
    if (kind != PC_CAR)
        check_descriptor_list(&comparison);
    if (!is_pc(kind))
        check_descriptor(&comparison);
    if (is_car(kind))
        check_transform(&comparison);
    else
        check_groups(&comparison);
    if (kind == VR2_CAR || kind == NFS5_CAR)
        check_number(&comparison, "tail.indices", "width", written->index_width);
    if (kind == VR2_TRACK || kind == NFS5_TRACK)
        check_psx_track(&comparison);
    if (kind == PC_TRACK)
        check_pc_track(&comparison);
    if (kind == VR2_TRACK)
        check_vr2_track(&comparison);
    if (kind == NFS5_TRACK)
        check_nfs5_track(&comparison);
    return (const char *)comparison.differences.data;
}
