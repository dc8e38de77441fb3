/* Cases that need a number of src/model/tuning.h, where no other test does. See tuning/run. */
#include "support/judge.h"
#include "writer/models.h"

enum { ROOT = 0x14, MESH_PAIR = 0x24, PSX_MESH = 0x74 };

static const struct car_shape loose = {.wheel_radius = 320,
                                       .front_axle = 1350,
                                       .rear_axle = -1150,
                                       .has_arches = true,
                                       .wheels_are_loose = true};

static struct design design;
static struct written_layout layout;
static struct written_model written;

static void write_design(void)
{
    layout = choose_layout(design.kind, design.rough, 3, FIELD_NONE);
    written = write_scene(&design, &layout);
}

static void write_random(enum model_kind kind, uint64_t rough)
{
    design = design_random(kind, &(struct rng){3}, rough, 0);
    write_design();
}

static void open_written(void)
{
    open_bytes("A.PAK", write_model_pak(&design, written), NULL);
}

static void assert_verdict(enum verdict wanted, const char *says)
{
    open_written();
    const struct judgement judgement = judge_model(&design, "000/02");
    assert_contains(judgement.why, says);
    assert_int_equal(judgement.verdict, wanted);
}

static void set_every_matrix(const int matrix[9])
{
    const size_t table = ROOT + (size_t)get32(written.model, MESH_PAIR);
    for (size_t mesh = 0; mesh < (size_t)design.part_count; mesh++)
        for (size_t i = 0; i < 9; i++)
            set_number(&written.model,
                       table + mesh * PSX_MESH + (size_t)layout.fields[MESH_MATRIX].offset + 2 * i,
                       2, matrix[i]);
}

/* A black box with these half-sizes, which lies as it is stored. */
static void add_box(struct point middle, struct point half)
{
    static const int sides[6][4] = {{0, 1, 2, 3}, {5, 4, 7, 6}, {4, 0, 6, 2},
                                    {1, 5, 3, 7}, {4, 5, 0, 1}, {2, 3, 6, 7}};
    struct mesh_design *mesh = mesh_new(8, 6);
    for (int i = 0; i < 8; i++)
        mesh->points[i] = (struct point){middle.x + (i & 1 ? half.x : -half.x),
                                         middle.y + (i & 2 ? half.y : -half.y),
                                         middle.z + (i & 4 ? half.z : -half.z)};
    for (const int(*side)[4] = sides; side < sides + 6; side++)
        mesh->faces[mesh->face_count++] = (struct face_design){
            4, {(*side)[0], (*side)[1], (*side)[2], (*side)[3]}, .material = LOOK_BLACK};
    design.parts[design.part_count++] = place_at(mesh, (struct point){0});
}

static void assert_wheels_are_stood(void)
{
    write_design();
    open_written();
    assert_string_equal(string_at("000/02/info.json", "models/0/layers/wheels"), "assumed");
    assert_false(exists("000/02/error.txt"));
}

DEFINE_TEST(a_layout_that_explains_little_of_a_scene_says_so)
{
    write_random(VR2_CAR, 0);
    put_bytes(&written.model, noise(1, 10 * written.model.size));
    assert_verdict(ADMITTED, "explains only");
}

DEFINE_TEST(a_shear_is_no_rotation)
{
    write_random(VR2_CAR, 0);
    set_every_matrix((const int[9]){4096, 600, 0, 0, 4096, 0, 0, 0, 4096});
    assert_verdict(REFUSED, "its rotation");
}

DEFINE_TEST(small_numbers_on_a_diagonal_are_no_rotation)
{
    write_random(VR2_CAR, 0);
    set_every_matrix((const int[9]){256, 0, 0, 0, 256, 0, 0, 0, 256});
    assert_verdict(REFUSED, "its rotation");
}

DEFINE_TEST(large_parts_around_the_origin_are_no_pile)
{
    design = design_random(VR2_CAR, &(struct rng){3}, ROUGH_IDENTITY, 0);
    add_box((struct point){0, -100, 0}, (struct point){600, 150, 1500});
    add_box((struct point){0, -100, 0}, (struct point){500, 120, 1400});
    write_design();
    assert_verdict(WHOLE, "");
}

DEFINE_TEST(a_long_part_at_the_origin_is_no_fifth_wheel)
{
    design = design_wheeled_car(PC_CAR, &(struct rng){1}, loose, NULL);
    add_box((struct point){0}, (struct point){50, 100, 500});
    assert_wheels_are_stood();
}

DEFINE_TEST(an_arch_may_have_an_inner_wall)
{
    design = design_wheeled_car(PC_CAR, &(struct rng){1}, loose, NULL);
    add_box((struct point){0, -550, 0}, (struct point){500, 350, 2000});
    assert_wheels_are_stood();
}

DEFINE_TEST(a_notch_is_no_arch)
{
    struct car_shape notched = loose;
    notched.wheel_radius = 170;
    struct car_shape large = loose;
    large.wheel_radius = 650;
    design = design_wheeled_car(PC_CAR, &(struct rng){1}, large, NULL);
    design.parts[0] = design_wheeled_car(PC_CAR, &(struct rng){1}, notched, design.art).parts[0];
    write_design();
    assert_verdict(ADMITTED, "no clear arches");
}

DEFINE_TEST(large_scenes_make_a_smaller_sample)
{
    enum { BLOCKS = 8, SCENE_BYTES = 4 << 20 };
    struct block_design blocks[BLOCKS];
    write_random(VR2_CAR, 0);
    put_zeros(&written.model, SCENE_BYTES);
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = plain_block(written);
    bytes_save(write_pak(blocks, BLOCKS, record_size_of(VR2_CAR), MULTIBLOC), "A.PAK");
    assert_int_equal(json_integer_value(json_in(bytes_of_text(run("edentool layout A.PAK").out),
                                                "layouts/vr2_psx_car/scenes")),
                     2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_layout_that_explains_little_of_a_scene_says_so),
        TEST(a_shear_is_no_rotation),
        TEST(small_numbers_on_a_diagonal_are_no_rotation),
        TEST(large_parts_around_the_origin_are_no_pile),
        TEST(a_long_part_at_the_origin_is_no_fifth_wheel),
        TEST(an_arch_may_have_an_inner_wall),
        TEST(a_notch_is_no_arch),
        TEST(large_scenes_make_a_smaller_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
