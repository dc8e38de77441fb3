/* The text of a layout file: what is refused and how, and what must always be read. */
#include "support/support.h"
#include "writer/models.h"

static void save_archive(enum model_kind kind)
{
    const struct design design = design_random(kind, &(struct rng){1}, 0, 0);
    bytes_save(write_model_pak(&design, write_model(&design, 1, FIELD_NONE)), "A.PAK");
}

/* The text has ' for ". */
static void save_json(const char *text)
{
    char *json = writer_format("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    bytes_save(bytes_of_text(json), "pins.json");
}

static struct bytes printed(const char *arguments)
{
    const struct command_result result = run("edentool layout %s", arguments);
    assert_string_equal(result.err, "");
    return bytes_of_text(result.out);
}

static void assert_refused(const char *options, const char *says)
{
    const struct eden_error error = refusal_of("A.PAK", options);
    assert_contains(error.text, says);
    assert_int_equal(error.status, EDEN_BAD_OPTION);
}

DEFINE_TEST(a_bad_file_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"{\n\"version\": 1,\n}", "line 3: not valid JSON"},
        {"{\"version\": 1, \"Version\": 1}", "duplicate"},
        {"{\"version\": \"1\"}", "version: it takes a whole number"},
        {"[]", "not a JSON object"},
        {"{\"version\": 2, \"novelty\": 1}", "version: this release reads version 1 only"},
        {"{\"vr2_psx_car\": {}}", "vr2_psx_car: unknown key; formats go under \"layouts\""},
        {"{\"layouts\": []}", "layouts: it takes an object"},
        {"{\"layouts\": {\"vr3\": {}}}", "layouts/vr3: no model format"},
        {"{\"layouts\": {\"vr2_pc_car\": {\"vertices\": {}}}}", "answers go under \"fields\""},
        {"{\"layouts\": {\"vr2_pc_car\": {\"fields\": 1}}}", "fields: it takes an object"},
    };
    save_archive(VR2_CAR);
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        bytes_save(bytes_of_text(cases[i][0]), "pins.json");
        assert_refused("layout=pins.json", cases[i][1]);
    }
    assert_refused("layout=gone", "layout file gone: No such file");
    assert_refused("layout=.", "Is a directory");
    assert_refused("layout=", "takes the path");
    assert_int_equal(run("truncate -s 1G huge").status, 0);
    assert_refused("layout=huge", "past the limit");
    assert_int_equal(run("edentool ls A.PAK -o layout=gone").status, 2);
}

DEFINE_TEST(a_bad_answer_is_refused_by_its_key)
{
    static const char *const cases[][2] = {
        {"'vertexes': {}", "layouts/nfs5_psx_track/fields/vertexes: nfs5_psx_track has no field"},
        {"'prop.mesh': 4", "prop.mesh: it takes an object"},
        {"'prop.mesh': {}", "prop.mesh/offset: this key is missing"},
        {"'prop.mesh': {'ofset': 4}", "prop.mesh/ofset: unknown key"},
        {"'prop.mesh': {'offset': '4'}", "prop.mesh/offset: it takes a whole number"},
        {"'prop.mesh': {'offset': -4}", "prop.mesh/offset: it takes a whole number"},
        {"'prop.mesh': {'offset': 65540}", "prop.mesh/offset: it takes a whole number"},
        {"'prop.mesh': {'offset': 400}", "prop.mesh/offset: the field ends past"},
        {"'prop.mesh': {'offset': 4, 'width': 2}", "prop.mesh/width: this field is never 2"},
        {"'prop.mesh': {'offset': 4, 'value': 8}", "prop.mesh/value: this field has no such key"},
        {"'prop.mesh': {'offset': 4, 'choice': 'none'}", "prop.mesh/choice: this field has no"},
        {"'vertices': {'offset': 4}", "vertices/in: this key is missing; it takes \"mesh\" or"},
        {"'vertices': {'offset': 4, 'in': 'prop'}", "vertices/in: it takes \"mesh\" or"},
        {"'road.uvs': {'choice': 'up'}", "road.uvs/choice: it takes \"from the rectangle\" or"},
        {"'runtime_sprite.angle': {'choice': 'none', 'offset': 4}", "angle/offset: it does not go"},
        {"'prop.matrix': {'offset': 4, 'step': 2}", "prop.matrix/step: the numbers would overlap"},
        {"'sprite.uvs': {'choice': 'from the page', 'offsets': [0]}", "sprite.uvs/offsets: it"},
        {"'bank.first_page': {'value': 256}", "value: it takes a whole number from 0 to 255"},
        {"'road.colours': {'value': 3}", "road.colours/value: it takes a multiple of 2"},
    };
    save_archive(NFS5_TRACK);
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        save_json(writer_format("{'layouts': {'nfs5_psx_track': {'fields': {%s}}}}", cases[i][0]));
        assert_refused("layout=pins.json", cases[i][1]);
    }
}

DEFINE_TEST(a_file_works_however_it_was_saved_or_named)
{
    static const char *const filters[] = {"sed '1s/^/\\xEF\\xBB\\xBF/'", "sed 's/$/\\r/'",
                                          "tr a-z A-Z", "iconv -t UTF-16", "grep -v '\"version'"};
    save_archive(VR2_CAR);
    bytes_save(printed("A.PAK"), "a,b.json");
    const struct bytes wanted = printed("A.PAK -o 'layout=a\\,b.json,up=z'");
    assert_contains((const char *)wanted.data, "\n        \"vertices\": {\"in\": \"mesh\", ");
    assert_lacks((const char *)wanted.data, "\"solved\"");
    for (size_t i = 0; i < LENGTH_OF(filters); i++)
        assert_bytes(printed(writer_format("A.PAK -o layout=<(%s <a,b.json)", filters[i])), wanted);
    assert_refused("layout=a,b.json", "write a comma in a path as \\,");
}

/* Owners keep their files, so never change this one to make the test pass. */
// clang-format off
static const char version_1[] =
    "{'version': 1, 'layouts': {"
    "'vr2_pc_car': {'scenes': 3, 'open': {}, 'columns': {}, 'fields': {"
    "'mesh.matrix': {'choice': 'none', 'basis': 'assumed', 'margin': 0.0},"
    "'mesh.translation': {'choice': 'none'}}},"
    "'vr2_psx_car': {'fields': {"
    "'mesh.descriptors': {'in': 'mesh', 'offset': 4},"
    "'mesh.descriptors.count': {'in': 'mesh', 'offset': 0},"
    "'descriptor.faces': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.faces.count': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type': {'in': 'descriptor', 'offset': 4},"
    "'tail.indices': {'in': 'tail', 'offset': 0, 'width': 2, 'step': 2},"
    "'vertices': {'in': 'mesh', 'offset': 4},"
    "'mesh.matrix': {'in': 'mesh', 'offset': 0, 'width': 2, 'step': 6},"
    "'mesh.translation': {'in': 'mesh', 'offset': 4, 'width': 4, 'step': 4},"
    "'mesh.matrix.order': {'choice': 'by rows'},"
    "'rectangle': {'in': 'rectangle', 'offset': 0, 'choice': 'in texels'},"
    "'descriptor.type_8.size': {'value': 0},"
    "'descriptor.type_2.faces': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_3.faces': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type_4.faces': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_5.faces': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type_6.faces': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_8.faces': {'choice': 'none'},"
    "'descriptor.type_10.faces': {'choice': 'none'},"
    "'descriptor.type_11.faces': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type_2.count': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_3.count': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type_4.count': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_5.count': {'in': 'descriptor', 'offset': 0},"
    "'descriptor.type_6.count': {'in': 'descriptor', 'offset': 4},"
    "'descriptor.type_8.count': {'choice': 'none'},"
    "'descriptor.type_10.count': {'choice': 'none'},"
    "'descriptor.type_11.count': {'in': 'descriptor', 'offset': 0}}},"
    "'nfs5_psx_car': {'fields': {"
    "'vertices': {'in': 'descriptor', 'offset': 4, 'width': 4, 'equal_at': [12]}}},"
    "'vr2_pc_track': {'fields': {"
    "'material.size': {'value': 16},"
    "'road_map.size': {'value': 4},"
    "'object.road': {'in': 'object', 'offset': 0, 'choice': 'a pointer'},"
    "'group.meshes': {'in': 'group', 'offset': 4},"
    "'group.meshes.count': {'in': 'group', 'offset': 0},"
    "'material.page': {'in': 'material', 'offset': 4},"
    "'road_map.material': {'in': 'road_map', 'offset': 0, 'choice': 'an index'},"
    "'descriptor.texture': {'choice': 'a page'}}},"
    "'vr2_psx_track': {'fields': {"
    "'mapping.size': {'value': 20},"
    "'root.objects': {'in': 'root', 'offset': 4},"
    "'root.objects.count': {'in': 'root', 'offset': 0},"
    "'root.roads': {'in': 'root', 'offset': 4},"
    "'root.roads.count': {'in': 'root', 'offset': 0},"
    "'root.groups': {'in': 'root', 'offset': 4},"
    "'root.groups.count': {'in': 'root', 'offset': 0},"
    "'root.mappings': {'in': 'root', 'offset': 4},"
    "'root.mappings.count': {'in': 'root', 'offset': 0},"
    "'root.cluts': {'in': 'root', 'offset': 4},"
    "'object.group_1': {'in': 'object', 'offset': 0},"
    "'object.group_2': {'in': 'object', 'offset': 4},"
    "'face_type_0.indices': {'in': 'triangle', 'offset': 0, 'width': 1, 'step': 1},"
    "'face_type_1.indices': {'in': 'quad', 'offset': 4, 'width': 1, 'step': 1},"
    "'face_type_0.material': {'in': 'triangle', 'offset': 0},"
    "'face_type_0.uvs': {'in': 'triangle', 'offsets': [2, 4, 6], 'choice': 'from the rectangle'},"
    "'face_type_1.material': {'in': 'quad', 'offset': 4},"
    "'face_type_1.uvs': {'in': 'quad', 'offsets': [4, 6, 8, 10], 'choice': 'from the rectangle'},"
    "'road.streams': {'choice': 'direct'},"
    "'bank.first_page': {'value': 5}}},"
    "'nfs5_psx_track': {'fields': {"
    "'group.size': {'value': 12},"
    "'descriptor.size': {'value': 8},"
    "'sprite.material': {'in': 'billboard', 'offset': 0},"
    "'sprite.uvs': {'in': 'billboard', 'offsets': [4, 6, 8, 10], 'choice': 'from the rectangle'},"
    "'sprite.size': {'in': 'billboard', 'offset': 4},"
    "'road.uvs': {'choice': 'from the rectangle'},"
    "'road.colours': {'value': 2},"
    "'prop.mesh': {'in': 'prop', 'offset': 0},"
    "'prop.matrix': {'in': 'prop', 'offset': 4, 'width': 2, 'step': 6},"
    "'prop.position': {'in': 'prop', 'offset': 0},"
    "'runtime_sprite.billboard': {'in': 'runtime_sprite', 'offset': 4, 'choice': 'direct'},"
    "'runtime_sprite.position': {'in': 'runtime_sprite', 'offset': 0},"
    "'runtime_sprite.angle': {'in': 'runtime_sprite', 'offset': 4},"
    "'sprite_placements': {'in': 'object', 'offset': 0},"
    "'sprite_placements.count': {'in': 'object', 'offset': 4},"
    "'bank.palette_column': {'value': 8},"
    "'bank.palette_row': {'value': 256}}}}}";
// clang-format on

DEFINE_TEST(a_file_of_version_1_always_opens)
{
    save_archive(PC_CAR);
    save_json(version_1);
    open_path("A.PAK", "layout=pins.json");
    assert_true(exists("000/02/model.obj"));
    assert_string_equal(string_at("000/02/info.json", "models/0/layout/mesh.matrix/basis"),
                        "pinned");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bad_file_is_refused_with_its_cause),
        TEST(a_bad_answer_is_refused_by_its_key),
        TEST(a_file_works_however_it_was_saved_or_named),
        TEST(a_file_of_version_1_always_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
