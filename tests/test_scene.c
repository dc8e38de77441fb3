/* Poses, and which faces are opaque, in cases that the writer's designs cannot hold. */
#include "asset/face_alpha.h"
#include "base/limits.h"
#include "support/support.h"

DEFINE_TEST(a_pose_takes_any_turn_but_no_shear)
{
    const struct transform axes = transform_of_shift((struct vec3){0});
    static const struct {
        struct transform transform;
        float turn[4];
    } cases[] = {{{.rows = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}, {1, 0, 0, 0}},
                 {{.rows = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}, {0, 1, 0, 0}},
                 {{.rows = {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}, {0, 0, 1, 0}},
                 {{.rows = {{0, 0, 2}, {3, 0, 0}, {0, 4, 0}}}, {0.5F, 0.5F, 0.5F, 0.5F}}};
    struct pose pose;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_true(pose_of_transform(&cases[i].transform, &axes, &pose));
        for (size_t k = 0; k < 4; k++)
            assert_float_equal(pose.turn[k], cases[i].turn[k], 1e-6F);
    }
    assert_false(pose_of_transform(
        &(struct transform){{{1.2F, 0, 1.6F}, {0, 1, 0}, {-0.8F, 0, 0.6F}}, {7, 0, 0}}, &axes,
        &pose));
    assert_true(pose.shift.x == 7 && pose.scale.x == 1 && pose.turn[3] == 1);
    assert_false(pose_of_transform(&(struct transform){0}, &axes, &pose));
}

enum { WIDTH = 80, HEIGHT = 20 };

struct trial {
    const float *corners; /* x and y in texels, three times */
    enum alpha alpha;
};

static struct scene_builder start_face(struct arena *arena, struct image image,
                                       const float *corners)
{
    struct scene_builder builder = {arena, arena, .axes = transform_of_shift((struct vec3){0})};
    builder_object(&builder, "face", 0);
    builder_texture(&builder, (struct texture){.name = "page.png", .image = image});
    builder_material(&builder, (struct material){.name = "page", .has_uv = true});
    for (size_t i = 0; i < 3; i++)
        builder_corner(&builder, (struct corner){builder_position(&builder, (struct vec3){0}),
                                                 .u = corners[2 * i] / (float)image.width,
                                                 .v = corners[2 * i + 1] / (float)image.height});
    builder_triangle(&builder, 0, 1, 2, 0);
    return builder;
}

/* On a texture with a hole at (32, 8), and glass at (79, 19). */
static bool judge_face(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct trial *trial = context;
    static uint8_t pixels[HEIGHT][WIDTH][4];
    memset(pixels, OPAQUE, sizeof pixels);
    pixels[8][32][3] = 0;
    pixels[19][79][3] = 254;
    const struct image image = {WIDTH, HEIGHT, PIXELS_RGBA8, pixels[0][0],
                                .stride = sizeof *pixels};
    struct scene_builder builder = start_face(arena, image, trial->corners);
    face_alpha_settle(&builder);
    const struct scene *scene = builder_finish(&builder);
    assert_int_equal(scene->material_count, 1);
    trial->alpha = scene->materials[0].alpha;
    return true;
}

DEFINE_TEST(edges_points_and_repeats_count_as_a_sampler_sees_them)
{
    static const struct {
        float corners[6];
        enum alpha alpha;
    } cases[] = {
        {{0, 0, 32, 0, 32, 16}, ALPHA_NONE},
        {{33, 0, 60, 0, 33, 16}, ALPHA_NONE},
        {{0, 8, 64, 8, 32, 0}, ALPHA_NONE},
        {{0, 0, 32.5F, 0, 32.5F, 16}, ALPHA_CUT_OUT},
        {{32.5F, 8.5F, 32.5F, 8.5F, 32.5F, 8.5F}, ALPHA_CUT_OUT},
        {{32, 8, 32, 8, 32, 8}, ALPHA_CUT_OUT},
        {{0, 8.5F, 70, 8.5F, 70, 8.5F}, ALPHA_CUT_OUT},
        {{110, 47, 116, 47, 110, 53}, ALPHA_CUT_OUT},
        {{-3, -3, 6, -3, -3, 6}, ALPHA_BLENDED},
        {{-3, 0, 6, 0, -3, 6}, ALPHA_NONE},
        {{0, 0, 30, 0, 0, 1e9F}, ALPHA_NONE},
        {{0, 0, 1e9F, 0, 0, 18}, ALPHA_CUT_OUT},
        {{-1e9F, -1e9F, 1e9F, 0, 0, 1e9F}, ALPHA_BLENDED},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        struct trial trial = {.corners = cases[i].corners};
        struct arena arena = {0};
        struct error error;
        assert_true(arena_run(&arena, judge_face, &trial, &error));
        arena_free(&arena);
        if (trial.alpha != cases[i].alpha)
            fail_msg("case %zu has alpha %d", i, trial.alpha);
    }
}

/* Each face runs down a tall texture, beside its one hole. */
static bool search_too_long(struct arena *arena, void *context, struct error *error)
{
    enum { ROWS = LIMIT_PICTURE_SIDE };
    (void)context;
    (void)error;
    uint8_t *pixels = memset(ARENA_NEW(arena, uint8_t, 4 * (size_t)WIDTH * ROWS), OPAQUE,
                             4 * (size_t)WIDTH * ROWS);
    pixels[4 * WIDTH - 1] = 0;
    const struct image image = {WIDTH, ROWS, PIXELS_RGBA8, pixels, .stride = 4 * (size_t)WIDTH};
    struct scene_builder builder = start_face(arena, image, (const float[]){0, 0, 9, 0, 0, ROWS});
    for (size_t i = 0; i < LIMIT_TRIANGLES / 2; i++)
        builder_triangle(&builder, 0, 1, 2, 0);
    face_alpha_settle(&builder);
    return true;
}

DEFINE_TEST(the_search_for_transparency_has_a_limit)
{
    struct arena arena = {0};
    struct error error;
    assert_false(arena_run(&arena, search_too_long, NULL, &error));
    arena_free(&arena);
    assert_contains(error.text, "searched for transparency");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pose_takes_any_turn_but_no_shear),
        TEST(edges_points_and_repeats_count_as_a_sampler_sees_them),
        TEST(the_search_for_transparency_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
