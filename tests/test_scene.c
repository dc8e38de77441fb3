/* Poses, and the order and opacity of faces, in cases that the writer's designs cannot hold.
 */
#include "asset/arrange.h"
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
        *builder_corner(&builder) = (struct corner){builder_position(&builder, (struct vec3){0}),
                                                    .u = corners[2 * i] / (float)image.width,
                                                    .v = corners[2 * i + 1] / (float)image.height};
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
    const struct scene *scene = scene_arrange(arena, arena, builder_finish(&builder));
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

enum { FACES = 3000 };

/* Each has vertices of its own, so that a triangle's first corner tells which face it was. */
static void add_numbered_face(struct scene_builder *builder, uint32_t column, uint32_t material)
{
    struct corner corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = (struct corner){builder_position(builder, (struct vec3){0}),
                                     .u = ((float)column + 0.5F) / WIDTH, .v = 0.5F};
    builder_face(builder, corners, 3, material);
}

/* One texture has holes in its even columns, and the other glass in its odd ones. */
static bool judge_shared_uvs(struct arena *arena, void *context, struct error *error)
{
    (void)context;
    (void)error;
    static uint8_t pixels[2][WIDTH][4];
    struct scene_builder builder = {arena, arena, .axes = transform_of_shift((struct vec3){0})};
    builder_object(&builder, "faces", 0);
    for (uint32_t i = 0; i < 2; i++) {
        for (size_t x = 0; x < WIDTH; x++)
            pixels[i][x][3] = x % 2 == i ? (uint8_t)(100 * i) : OPAQUE;
        const struct image image = {WIDTH, 1, PIXELS_RGBA8, pixels[i][0], .stride = sizeof *pixels};
        builder_texture(&builder, (struct texture){.name = "page.png", .image = image});
        builder_material(&builder, (struct material){.name = i ? "glass" : "holes", .texture = i});
    }
    for (uint32_t face = 0; face < FACES; face++)
        add_numbered_face(&builder, face / 2 % WIDTH, face % 2);
    const struct scene *scene = scene_arrange(arena, arena, builder_finish(&builder));
    assert_int_equal(scene->triangle_count, FACES);
    for (size_t i = 0; i < FACES; i++) {
        const uint32_t face = scene->corners[scene->triangles[i].corners[0]].position / 3;
        const struct material *material = &scene->materials[scene->triangles[i].material];
        assert_int_equal(material->texture, face % 2);
        assert_int_equal(material->alpha, face / 2 % 2 != face % 2 ? ALPHA_NONE
                                          : face % 2               ? ALPHA_BLENDED
                                                                   : ALPHA_CUT_OUT);
    }
    return true;
}

DEFINE_TEST(faces_with_the_same_uvs_follow_their_own_textures)
{
    run_job(judge_shared_uvs, NULL);
}

/* Faces go round the objects and the materials, and are more than the builder expects. */
static bool sort_faces(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    const uint32_t objects = 1U + *(const uint8_t *)context;
    const uint32_t materials = objects + 1;
    struct scene_builder builder = {arena, arena, .axes = transform_of_shift((struct vec3){0})};
    builder_expect(&builder, 7, 5, 3);
    for (uint32_t i = 0; i < objects; i++)
        builder_object(&builder, "object", 0);
    for (uint32_t i = 0; i < materials; i++)
        builder_material(
            &builder, (struct material){.name = arena_format(arena, "%u", i), .texture = NO_INDEX});
    for (uint32_t face = 0; face < FACES; face++) {
        builder.object = face % objects;
        add_numbered_face(&builder, 0, face % materials);
    }
    const struct scene *scene = scene_arrange(arena, arena, builder_finish(&builder));
    assert_int_equal(scene->triangle_count, FACES);
    assert_int_equal(scene->object_count, objects);
    for (uint32_t i = 0, last = 0; i < FACES; i++) {
        const uint32_t face = scene->corners[scene->triangles[i].corners[0]].position / 3;
        const uint32_t rank = (face % objects * materials + face % materials) * FACES + face + 1;
        const struct scene_object *object = &scene->objects[face % objects];
        assert_true(rank > last);
        assert_in_range(i, object->first, object->first + object->count - 1);
        last = rank;
    }
    return true;
}

DEFINE_TEST(triangles_keep_their_order_within_an_object_and_material)
{
    run_job(sort_faces, &(uint8_t){5});
    run_job(sort_faces, &(uint8_t){100});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pose_takes_any_turn_but_no_shear),
        TEST(edges_points_and_repeats_count_as_a_sampler_sees_them),
        TEST(the_search_for_transparency_has_a_limit),
        TEST(faces_with_the_same_uvs_follow_their_own_textures),
        TEST(triangles_keep_their_order_within_an_object_and_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
