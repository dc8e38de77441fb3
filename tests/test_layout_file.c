/* `edentool layout`, and `-o layout=FILE` with what it prints and what an owner makes of that. */
#include "support/judge.h"
#include "writer/models.h"

#include <stdlib.h>

enum { SCENES = 3 };

static const char *const format_names[MODEL_KINDS] = {
    "vr2_pc_car", "vr2_psx_car", "nfs5_psx_car", "vr2_pc_track", "vr2_psx_track", "nfs5_psx_track"};

static struct design designs[SCENES];
static struct written_layout layout;
static struct rng rng;

static void design_archive(enum model_kind kind, uint64_t rough, uint64_t seed)
{
    rng = (struct rng){kind + seed};
    layout = choose_layout(kind, rough, seed, FIELD_NONE);
    for (int i = 0; i < SCENES; i++)
        designs[i] = design_random(kind, &rng, rough, 0);
}

static void save_archive(int count, const char *path)
{
    bytes_save(write_archive(designs, count, &layout), path);
}

static struct bytes printed(const char *arguments)
{
    const struct command_result result = run("edentool layout %s", arguments);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return bytes_of_text(result.out);
}

/* `keys` starts below the format. */
static json_t *printed_at(const char *arguments, const char *keys)
{
    return json_in(printed(arguments),
                   writer_format("layouts/%s/%s", format_names[layout.kind], keys));
}

static const char *printed_text(const char *arguments, const char *keys)
{
    const json_t *value = printed_at(arguments, keys);
    assert_true(json_is_string(value));
    return json_string_value(value);
}

static void save_pins(const char *fields)
{
    bytes_save(bytes_of_text(writer_format("{\"layouts\": {\"%s\": {\"fields\": {%s}}}}",
                                           format_names[layout.kind], fields)),
               "pins.json");
}

/* Pins one field to the answer, with these members replaced. */
static const char *save_pin(const char *name, json_t *answer, json_t *changes)
{
    json_t *changed = json_pack("{}");
    json_object_update(changed, answer);
    json_object_update_new(changed, changes);
    char *text = json_dumps(changed, 0);
    const char *pin = writer_format("\"%s\": %s", name, text);
    free(text);
    json_decref(changed);
    save_pins(pin);
    return pin;
}

static json_int_t number_in(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static void assert_whole(int block)
{
    assert_string_equal(judge_model(&designs[block], writer_format("%03d/02", block)).why, "");
}

/* Only the words of a problem may differ, since they name the layout file. */
static void assert_file_changes_no_model(const char *source)
{
    bytes_save(printed(source), "pins.json");
    const struct command_result result =
        run("set -e; rm -rf a b; edentool extract %s a >&2; edentool extract %s b -o "
            "layout=pins.json >&2; diff -r -x info.json -I ^Problem: a b",
            source, source);
    assert_string_equal(result.out, "");
    assert_int_equal(result.status, 0);
}

DEFINE_TEST(the_printed_file_gives_the_same_models)
{
    static const uint64_t roughs[] = {0, ROUGH_TYPE_COUNTS | ROUGH_PC_TRANSFORMS | ROUGH_PACKET_UVS,
                                      ROUGH_END_MARKS | ROUGH_ROAD_MAP_POINTERS};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        for (size_t i = 0; i < LENGTH_OF(roughs); i++) {
            design_archive(kind, roughs[i], 1);
            save_archive(SCENES, "A.PAK");
            assert_file_changes_no_model("A.PAK");
            open_path("A.PAK", "layout=pins.json");
            assert_contains(text_at("000/02/info.json"), "\"pinned\"");
        }
    }
}

static const char *basis_of(const char *field)
{
    return string_at("000/02/info.json", writer_format("models/0/layout/%s/basis", field));
}

DEFINE_TEST(any_one_field_pins_and_the_rest_is_solved)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        const char *name = NULL;
        const char *previous = "";
        json_t *answer = NULL;
        design_archive(kind, ROUGH_PC_TRANSFORMS, 2);
        save_archive(SCENES, "A.PAK");
        json_t *fields = printed_at("A.PAK", "fields");
        assert_true(json_object_size(fields) > 1);
        json_object_foreach(fields, name, answer)
        {
            save_pin(name, answer, json_object());
            open_path("A.PAK", "layout=pins.json");
            assert_whole(0);
            /* A bank's own scenes have the last word on its bases. */
            if (strncmp(name, "bank.", strlen("bank.")) != 0)
                assert_string_equal(basis_of(name), "pinned");
            assert_string_not_equal(basis_of(previous), "pinned");
            previous = name;
        }
    }
}

struct sweep {
    size_t verdicts[VERDICTS];
};

/* Without these fields, sprites are not turned, and a car's overlay is not set apart. */
static bool admits_a_fallback(void)
{
    const char *text = exists("000/02/error.txt") ? text_at("000/02/error.txt") : "";
    return strstr(text, "contradicts it (field runtime_sprite.angle)") ||
           (layout.kind == VR2_CAR && strstr(text, "contradicts it (field rectangle)"));
}

static void try_pin(struct sweep *sweep, const char *pin)
{
    struct eden_error error;
    struct eden_tree *tree = eden_open("A.PAK", "layout=pins.json", &error);
    eden_close(tree);
    if (!tree) {
        assert_int_equal(error.status, EDEN_BAD_OPTION);
        return;
    }
    open_path("A.PAK", "layout=pins.json");
    struct judgement judgement = judge_model(&designs[0], "000/02");
    if (judgement.verdict == WRONG && admits_a_fallback())
        judgement.verdict = ADMITTED;
    sweep->verdicts[judgement.verdict]++;
    if (judgement.verdict == WRONG)
        print_message("%s, %s: %s\n", format_names[layout.kind], pin, judgement.why);
}

static void try_other_numbers(struct sweep *sweep, const char *name, json_t *answer)
{
    static const int shifts[] = {-2, -1, 1, 2, 4};
    const json_t *corners = json_object_get(answer, "offsets");
    const char *key = json_object_get(answer, "value") ? "value" : "offset";
    const json_int_t width = json_integer_value(json_object_get(answer, "width"));
    for (size_t i = 0; json_object_get(answer, key) && i < LENGTH_OF(shifts); i++) {
        const json_int_t shift = shifts[i] * (width ? width : 1);
        json_t *changes = json_pack("{sI}", key, number_in(answer, key) + shift);
        if (corners)
            json_object_set_new(changes, "offsets", json_array());
        for (size_t k = 0; k < json_array_size(corners); k++)
            json_array_append_new(
                json_object_get(changes, "offsets"),
                json_integer(json_integer_value(json_array_get(corners, k)) + shift));
        try_pin(sweep, save_pin(name, answer, changes));
    }
    if (width == 1 || width == 2)
        try_pin(sweep, save_pin(name, answer, json_pack("{sI}", "width", 3 - width)));
}

static void try_other_choices(struct sweep *sweep, const char *name, json_t *answer)
{
    static const char choices[] =
        "none,always one,ends at zero,ends at all ones,a pointer,a pointer to a pointer,an index,"
        "the tables are parallel,direct,through a descriptor,from the rectangle,from the page,in "
        "texels,in words,by rows,by columns,a page,a material";
    char *rest = writer_format("%s", choices);
    for (const char *choice = strsep(&rest, ","); choice; choice = strsep(&rest, ",")) {
        if (json_object_get(answer, "in"))
            try_pin(sweep, save_pin(name, answer, json_pack("{ss}", "choice", choice)));
        try_pin(sweep, save_pin(name, NULL, json_pack("{ss}", "choice", choice)));
    }
}

DEFINE_TEST(a_wrong_pin_never_gives_a_wrong_model)
{
    struct sweep sweep = {0};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        design_archive(kind, ROUGH_PC_TRANSFORMS | ROUGH_MATERIALS_APART, 2);
        save_archive(2, "A.PAK");
        open_path("A.PAK", NULL);
        assert_whole(0);
        const char *name = NULL;
        json_t *answer = NULL;
        json_t *fields = printed_at("A.PAK", "fields");
        json_object_foreach(fields, name, answer)
        {
            /* Else the memory of a thousand judgements would add up. */
            writer_free_all();
            design_archive(kind, layout.rough, layout.seed);
            try_other_numbers(&sweep, name, answer);
            try_other_choices(&sweep, name, answer);
        }
    }
    print_message("%zu whole, %zu with an admitted gap, %zu refused, %zu wrong\n",
                  sweep.verdicts[WHOLE], sweep.verdicts[ADMITTED], sweep.verdicts[REFUSED],
                  sweep.verdicts[WRONG]);
    assert_true(sweep.verdicts[ADMITTED] > 100 && sweep.verdicts[REFUSED] > 50);
    assert_int_equal(sweep.verdicts[WRONG], 0);
}

DEFINE_TEST(a_refused_pin_is_named_and_the_better_answer_is_offered)
{
    design_archive(VR2_CAR, 0, 1);
    save_archive(SCENES, "A.PAK");
    const int right = layout.fields[VERTEX_POOL].offset;
    save_pins(writer_format("\"vertices\": {\"in\": \"mesh\", \"offset\": %d}", right ^ 4));
    open_path("A.PAK", "layout=pins.json");
    assert_false(exists("000/02/model.obj"));
    const char *text = text_at("000/02/error.txt");
    assert_contains(text, "the layout file");
    assert_contains(text, "(field vertices)");
    assert_contains(text, "`edentool layout SOURCE`");
    assert_contains(text, "`edentool layout --columns SOURCE`, which holds no game content.\n");
    assert_int_equal(
        json_integer_value(printed_at("A.PAK -o layout=pins.json",
                                      "open/vertices/candidates/0/fields/vertices/offset")),
        right);
}

DEFINE_TEST(one_of_the_listed_candidates_settles_a_tie)
{
    design_archive(VR2_TRACK, 0, 1);
    designs[0] = design_coarse_track(&designs[0], &rng);
    save_archive(1, "A.PAK");
    open_path("A.PAK", NULL);
    assert_contains(text_at("000/02/error.txt"), "(field bank.first_page)");
    const json_t *open = printed_at("A.PAK", "open/bank.first_page");
    const json_t *candidates = json_object_get(open, "candidates");
    assert_contains(json_string_value(json_object_get(open, "reason")), "equally well");
    assert_in_range(json_array_size(candidates), 3, 5);
    size_t rescues = 0;
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        json_t *answer = NULL;
        double score = 0;
        const char *lost = NULL;
        assert_int_equal(json_unpack(json_array_get(candidates, i), "{s{so} sf ss}", "fields",
                                     "bank.first_page", &answer, "score", &score, "lost", &lost),
                         0);
        assert_contains(lost, score > 0 ? "another fits" : "outside the bank");
        save_pin("bank.first_page", answer, json_object());
        open_path("A.PAK", "layout=pins.json");
        rescues += judge_model(&designs[0], "000/02").verdict == WHOLE;
    }
    assert_int_equal(rescues, 1);
}

static const char *vertices_of(const char *obj)
{
    const char *text = strstr(text_at(obj), "\nv ");
    assert_non_null(text);
    struct bytes lines = bytes_of_text("");
    for (; text; text = strstr(text + 1, "\nv "))
        put_data(&lines, text, 1 + strcspn(text + 1, "\n"));
    return (const char *)lines.data;
}

DEFINE_TEST(the_layout_of_its_game_rescues_a_scene_that_fails_alone)
{
    size_t rescued = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        design_archive(NFS5_CAR, seed % 2 ? ROUGH_END_MARKS : ROUGH_SECOND_POOL, seed);
        save_archive(SCENES, "CARS.PAK");
        bytes_save(printed("CARS.PAK"), "pins.json");
        designs[0] = design_shadow(&designs[0]);
        save_archive(1, "ALONE.PAK");
        bytes_save(write_scene(&designs[0], &layout).model, "raw.bin");
        open_path("raw.bin", NULL);
        if (exists("model.obj"))
            continue;
        rescued++;
        open_path("ALONE.PAK", "layout=pins.json");
        assert_whole(0);
        const char *wanted = vertices_of("000/02/model.obj");
        open_path("raw.bin", "layout=pins.json");
        assert_string_equal(vertices_of("model.obj"), wanted);
    }
    assert_true(rescued > 0);
}

DEFINE_TEST(a_folder_and_a_disc_give_one_file_for_all_their_archives)
{
    struct stored_file files[] = {
        {.path = "CARS.PAK"}, {.path = "DATA/TRACKS.PAK"}, {.path = "CUT.PAK"}};
    for (int i = 0; i < 2; i++) {
        design_archive(i ? VR2_TRACK : VR2_CAR, 0, 1);
        files[i].bytes = write_archive(designs, SCENES, &layout);
    }
    files[2].bytes = bytes_of(files[0].bytes.data, 99);
    for (size_t i = 0; i < LENGTH_OF(files); i++)
        bytes_save(files[i].bytes, writer_format("game/%s", files[i].path));
    bytes_save(write_disc(files, LENGTH_OF(files), DISC_MODE2, false), "disc.bin");
    assert_int_equal(json_object_size(json_in(printed("game"), "layouts")), 2);
    assert_true(json_equal(json_in(printed("game"), ""), json_in(printed("disc.bin"), "")));
    assert_file_changes_no_model("disc.bin");
    assert_contains(run("mkdir none; edentool layout none").err, "no readable car or track");
}

DEFINE_TEST(what_archives_disagree_on_is_not_pinned)
{
    design_archive(VR2_CAR, 0, 1);
    save_archive(SCENES, "cars/A.PAK");
    design_archive(VR2_CAR, ROUGH_TYPE_LISTS, 2);
    save_archive(SCENES, "cars/B.PAK");
    assert_int_equal(json_array_size(printed_at("cars", "open/mesh.descriptors/candidates")), 2);
    assert_file_changes_no_model("cars");
    bytes_save(printed("cars/A.PAK"), "pins.json");
    assert_contains(printed_text("cars -o layout=pins.json", "open/mesh.descriptors/reason"),
                    "the layout file");

    design_archive(VR2_TRACK, 0, 1);
    save_archive(SCENES, "tracks/A.PAK");
    designs[1].art->base.first_page += 7;
    save_archive(SCENES, "tracks/B.PAK");
    assert_file_changes_no_model("tracks");
}

DEFINE_TEST(one_archive_shows_what_another_assumes_or_leaves_open)
{
    design_archive(NFS5_TRACK, 0, 1);
    save_archive(1, "game/B.PAK");
    for (int i = 0; i < designs[0].chunk_count; i++) {
        designs[0].chunks[i].prop_count = 0;
        for (int k = 0; k < designs[0].chunks[i].runtime_sprite_count; k++)
            designs[0].chunks[i].runtime_sprites[k].angle = 0;
    }
    save_archive(1, "game/A.PAK");
    assert_string_equal(printed_text("game/A.PAK", "fields/runtime_sprite.angle/basis"), "assumed");
    assert_string_equal(printed_text("game", "fields/runtime_sprite.angle/basis"), "solved");
    assert_non_null(printed_at("game/A.PAK", "open/prop.mesh"));
    assert_string_equal(printed_text("game", "fields/prop.mesh/basis"), "solved");
    assert_null(printed_at("game", "open/prop.mesh"));
    assert_file_changes_no_model("game");
}

DEFINE_TEST(columns_point_at_a_field_that_is_not_explained)
{
    design_archive(VR2_CAR, 0, 1);
    save_archive(SCENES, "A.PAK");
    const int right = layout.fields[VERTEX_POOL].offset;
    save_pins(writer_format("\"vertices\": {\"in\": \"mesh\", \"offset\": %d}", right ^ 4));
    const json_t *mesh = printed_at("--columns A.PAK -o layout=pins.json", "columns/mesh");
    const json_t *column = NULL;
    size_t i = 0;
    size_t likely = 0;
    assert_int_equal(number_in(mesh, "records"),
                     designs[0].part_count + designs[1].part_count + designs[2].part_count);
    json_array_foreach(json_object_get(mesh, "offsets"), i, column)
    {
        assert_int_not_equal(number_in(column, "offset"), layout.fields[MESH_DESCRIPTORS].offset);
        if (json_number_value(json_object_get(column, "pointers")) < 1 ||
            2 * number_in(column, "distinct") < number_in(mesh, "records"))
            continue;
        assert_int_equal(number_in(column, "offset"), right);
        likely++;
    }
    assert_int_equal(likely, 1);
    assert_null(printed_at("A.PAK", "columns"));
}

DEFINE_TEST(columns_hold_no_pixel_or_name)
{
    design_archive(VR2_CAR, 0, 1);
    save_archive(SCENES, "game/ROOTCARS.PAK");
    const struct bytes before = printed("--columns game");
    for (int i = 0; i < SCENES; i++) {
        designs[i].art->pages[0][0][0] ^= 1;
        designs[i].art->palettes[0][1] ^= 1;
    }
    save_archive(SCENES, "game/ROOTCARS.PAK");
    bytes_save(bytes_of_text("ADDCAR 0 \"Secret\""), "game/ROOTCARS.SCR");
    assert_contains(run("edentool ls game ROOTCARS.PAK.d").out, "Secret");
    assert_bytes(printed("--columns game"), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_printed_file_gives_the_same_models),
        TEST(any_one_field_pins_and_the_rest_is_solved),
        TEST(a_wrong_pin_never_gives_a_wrong_model),
        TEST(a_refused_pin_is_named_and_the_better_answer_is_offered),
        TEST(one_of_the_listed_candidates_settles_a_tie),
        TEST(the_layout_of_its_game_rescues_a_scene_that_fails_alone),
        TEST(a_folder_and_a_disc_give_one_file_for_all_their_archives),
        TEST(what_archives_disagree_on_is_not_pinned),
        TEST(one_archive_shows_what_another_assumes_or_leaves_open),
        TEST(columns_point_at_a_field_that_is_not_explained),
        TEST(columns_hold_no_pixel_or_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
