/* A GLB as a scene: its nodes, instances, colours and alpha. */
#include "support/glb.h"
#include "support/judge.h"
#include "writer/models.h"

#include <math.h>

static struct glb open_design(const struct design *design, const char *options)
{
    open_bytes("A.PAK", write_model_pak(design, write_model(design, 1, FIELD_NONE)), options);
    return read_glb("000/02/model.glb");
}

static void assert_near(struct point got, struct point wanted, double tolerance)
{
    if (!(fabs(got.x - wanted.x) + fabs(got.y - wanted.y) + fabs(got.z - wanted.z) <= tolerance))
        fail_msg("%g %g %g is not %g %g %g", got.x, got.y, got.z, wanted.x, wanted.y, wanted.z);
}

static const struct glb_face *first_face_of(const struct glb *glb, const char *name)
{
    for (size_t i = 0; i < glb->count; i++)
        if (strstr(glb->faces[i].object, name))
            return &glb->faces[i];
    fail_msg("no object is called %s", name);
    return NULL;
}

static const char *parent_for(const char *object)
{
    static const char *const parents[][2] = {{"road_", "road"},
                                             {"scenery_", "scenery"},
                                             {"prop_", "props"},
                                             {"sprite_", "sprites"},
                                             {"runtime_shared_overlay", "overlay"}};
    for (size_t i = 0; i < LENGTH_OF(parents); i++)
        if (strncmp(object, parents[i][0], strlen(parents[i][0])) == 0)
            return parents[i][1];
    return "A.PAK, block 000";
}

DEFINE_TEST(the_nodes_put_every_face_where_the_obj_has_it)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        const struct design design = design_random(kind, &(struct rng){3}, ROUGH_SCALED, 0);
        const struct glb glb = open_design(&design, "scale=0.5");
        const struct obj obj = read_obj("000/02", "model.obj");
        const double turn = kind == VR2_CAR || kind == NFS5_CAR ? -1 : 1;
        assert_int_equal(glb.count, obj.count);
        for (size_t i = 0; i < glb.count; i++) {
            const struct glb_face *face = &glb.faces[i];
            assert_string_equal(face->object, obj.faces[i].object);
            assert_string_equal(face->material, obj.faces[i].material->name);
            assert_string_equal(face->parent, parent_for(face->object));
            for (size_t k = 0; k < 3; k++) {
                const struct point p = obj.faces[i].points[k];
                const struct point uv = obj.faces[i].uvs[k];
                assert_near(face->points[k], (struct point){turn * p.x, p.y, turn * p.z},
                            is_pc(kind) ? 0.001 : 0.1);
                assert_near(face->normals[k], obj.faces[i].normals[k], 1e-5);
                if (obj.faces[i].material->texture.pixels)
                    assert_near(face->uvs[k], (struct point){uv.x, 1 - uv.y, 0}, 1e-5);
            }
        }
    }
}

DEFINE_TEST(the_root_has_the_label_of_the_block)
{
    const struct design design = design_demo_stage(PC_TRACK);
    struct glb glb = open_design(&design, NULL);
    assert_string_equal(glb_text(glb_item(&glb, "nodes", 0), "name"), "isle day SS01");
    assert_string_equal(first_face_of(&glb, "road_")->parent, "road");
    const struct design car = design_demo_car(NFS5_CAR, 0);
    const struct written_model model = write_model(&car, 1, FIELD_NONE);
    open_bytes("car.grp", model.model, NULL);
    glb = read_glb("model.glb");
    assert_string_equal(glb.faces[0].parent, "car.grp");
    open_bytes("caf\xE9 \"1\".PAK", write_model_pak(&car, model), NULL);
    glb = read_glb("000/02/model.glb");
    assert_contains(glb.faces[0].parent, ".PAK, block 000");
}

static size_t meshes_of(const struct glb *glb, const char *prefix)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(glb->json, "meshes")); i++)
        count += strstr(glb_text(glb_item(glb, "meshes", i), "name"), prefix) != NULL;
    return count;
}

DEFINE_TEST(props_and_sprites_that_are_alike_share_a_mesh)
{
    struct design design = design_random(NFS5_TRACK, &(struct rng){3}, ROUGH_SCALED, 0);
    for (int i = 0; i < design.chunk_count; i++)
        design.chunks[i].props[0].scale.x = i % 2 ? 1 : -1;
    struct glb glb = open_design(&design, NULL);
    assert_int_equal(meshes_of(&glb, "prop_"), 2);
    design = design_demo_stage(NFS5_TRACK);
    design.chunks[1].sprites[2].height += 20;
    design.chunks[1].sprites[3].look.u[1]--;
    glb = open_design(&design, NULL);
    assert_int_equal(meshes_of(&glb, "sprite_"), 2);
}

/* The rim becomes a pentagon, the middle of whose box is a tenth of the radius off its axle. */
static void coarsen_wheel(const struct mesh_design *wheel, int radius)
{
    for (int i = 0; i + 1 < wheel->point_count; i++) {
        struct point *point = &wheel->points[i];
        const double angle = round(atan2(point->z, point->y) / (0.4 * M_PI)) * 0.4 * M_PI;
        *point = (struct point){point->x, round(radius * cos(angle)), round(radius * sin(angle))};
    }
}

DEFINE_TEST(the_nose_points_to_z_and_wheels_turn_about_their_hubs)
{
    static const char *const names[] = {"front_left", "front_right", "rear_left", "rear_right"};
    for (int i = 0; i < 9; i++) {
        const enum model_kind kind = (enum model_kind)(i / 3);
        const struct car_shape shape = {320, 1300, -1200, true, .wheels_are_loose = i % 3 == 1};
        const struct design design = design_wheeled_car(kind, &(struct rng){1}, shape, NULL);
        for (int k = 1; i % 3 == 2 && k < design.part_count; k++)
            coarsen_wheel(design.parts[k].mesh, shape.wheel_radius);
        const struct glb glb = open_design(&design, is_pc(kind) ? "scale=100" : "scale=1");
        for (size_t k = 0; k < LENGTH_OF(names); k++)
            assert_near(first_face_of(&glb, names[k])->origin,
                        (struct point){k % 2 ? -770 : 770, 320, k < 2 ? 1300 : -1200},
                        shape.wheels_are_loose ? 100 : 2);
    }
}

DEFINE_TEST(vertex_colours_are_linear_and_count_from_the_platforms_neutral)
{
    static const struct {
        enum model_kind kind;
        uint32_t stored;
        struct point linear;
    } cases[] = {
        {PC_CAR, 0xFF0080FF, {1, 0.2159, 0}},
        {PC_TRACK, 0xFF0380FF, {1, 0.2159, 0.0009}},
        {VR2_TRACK, 16 | 8 << 5 | 31 << 10, {1, 0.2159, 1}},
        {NFS5_TRACK, 16 | 8 << 5, {1, 0.2159, 0}},
        {PC_CAR, 0, {1, 1, 1}},
        {PC_CAR, 0xFF000000, {1, 1, 1}},
        {PC_TRACK, 0xFF000000, {1, 1, 1}},
        {VR2_TRACK, 0x8000, {1, 1, 1}},
        {VR2_CAR, 0, {1, 1, 1}},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const enum model_kind kind = cases[i].kind;
        struct design design = is_car(kind) ? design_demo_car(kind, 0) : design_demo_stage(kind);
        design.shade = &cases[i].stored;
        const struct glb glb = open_design(&design, NULL);
        assert_near(glb.faces[0].colours[0], cases[i].linear, 0.0002);
    }
}

DEFINE_TEST(a_baked_colour_is_a_linear_factor_and_in_the_obj_a_texel)
{
    const struct design design = design_demo_car(NFS5_CAR, 0);
    design.parts[0].mesh->faces[0].material = LOOK_BAKED;
    const struct glb glb = open_design(&design, NULL);
    assert_int_equal(judge_model(&design, "000/02").verdict, WHOLE);
    assert_contains(text_at("000/02/model.mtl"),
                    "colour_c04020\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd textures/atlas.png\n\n");
    size_t number = 0;
    while (strcmp(glb_text(glb_item(&glb, "materials", number), "name"), "colour_c04020") != 0)
        number++;
    const json_t *surface =
        json_object_get(glb_item(&glb, "materials", number), "pbrMetallicRoughness");
    const json_t *factor = json_object_get(surface, "baseColorFactor");
    assert_float_equal((float)json_number_value(json_array_get(factor, 0)), 0.5271F, 1e-4F);
    assert_null(json_object_get(surface, "baseColorTexture"));
}

/* The first look is solid but for a hole near its top left and glass near its bottom right. */
static void paint_window(struct art *art)
{
    enum { SOLID = 1, GLASS = 2 };
    const struct material_design *look = &art->materials[0];
    art->palettes[look->palette][0] = 0;
    art->palettes[look->palette][SOLID] = art_word(200, 0, 0);
    art->palettes[look->palette][GLASS] = art_word(0, 0, 200) | 0x8000;
    for (int y = 0; y < look->height; y++)
        memset(&art->pages[look->page][look->y + y][look->x], SOLID, (size_t)look->width);
    art->pages[look->page][look->y + 4][look->x + 4] = 0;
    art->pages[look->page][look->y + 20][look->x + 20] = GLASS;
}

DEFINE_TEST(faces_of_one_picture_differ_by_the_texels_that_they_cover)
{
    /* The first has both in its box, and neither inside. */
    static const int uvs[3][2][3] = {
        {{3, 24, 24}, {0, 0, 21}}, {{0, 12, 0}, {0, 0, 12}}, {{0, 24, 20}, {0, 20, 24}}};
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        const char *const modes[] = {"OPAQUE", "MASK", kind == NFS5_CAR ? "MASK" : "BLEND"};
        const struct design design = design_demo_car(kind, 0);
        const struct mesh_design *hull = design.parts[0].mesh;
        paint_window(design.art);
        for (size_t i = 0; i < LENGTH_OF(uvs); i++) {
            for (struct face_design *face = hull->faces; face < hull->faces + hull->face_count;
                 face++) {
                face->material = 0;
                for (size_t k = 0; k < 4; k++) {
                    face->u[k] = uvs[i][0][k % 3];
                    face->v[k] = uvs[i][1][k % 3];
                }
            }
            const struct glb glb = open_design(&design, NULL);
            const struct obj obj = read_obj("000/02", "model.obj");
            for (size_t k = 0; k < 2 * (size_t)hull->face_count; k++) {
                assert_string_equal(glb.faces[k].alpha_mode, modes[i]);
                assert_int_equal(obj.faces[k].material->has_alpha_map, i != 0);
            }
        }
    }
}

DEFINE_TEST(a_glb_holds_what_obj_loses)
{
    for (int compress = 0; compress < 2; compress++) {
        const struct design design = design_demo_stage(NFS5_TRACK);
        const struct glb glb = open_design(&design, compress ? "compress" : NULL);
        assert_bytes(glb_view(&glb, glb_number(glb_item(&glb, "images", 0), "bufferView")),
                     read_at("000/02/textures/atlas.png"));
        assert_int_equal(glb_number(glb_item(&glb, "samplers", 0), "magFilter"), 9728);
        assert_string_equal(first_face_of(&glb, "road_")->alpha_mode, "OPAQUE");
        assert_string_equal(first_face_of(&glb, "sprite_")->alpha_mode, "MASK");
        assert_true(json_is_true(json_object_get(glb_item(&glb, "materials", 1), "doubleSided")));
        assert_true(glb.faces[6].surface == 3);
    }
}

DEFINE_TEST(a_glb_embeds_the_pages_of_its_bank_as_the_tree_has_them)
{
    for (int compress = 0; compress < 2; compress++) {
        const struct design design = design_demo_stage(PC_TRACK);
        const struct glb glb = open_design(&design, compress ? "compress" : NULL);
        const json_t *image = glb_item(&glb, "images", 0);
        assert_bytes(glb_view(&glb, glb_number(image, "bufferView")),
                     read_at(writer_format("000/02/textures/%s",
                                           json_string_value(json_object_get(image, "name")))));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_nodes_put_every_face_where_the_obj_has_it),
        TEST(the_root_has_the_label_of_the_block),
        TEST(props_and_sprites_that_are_alike_share_a_mesh),
        TEST(the_nose_points_to_z_and_wheels_turn_about_their_hubs),
        TEST(vertex_colours_are_linear_and_count_from_the_platforms_neutral),
        TEST(a_baked_colour_is_a_linear_factor_and_in_the_obj_a_texel),
        TEST(faces_of_one_picture_differ_by_the_texels_that_they_cover),
        TEST(a_glb_holds_what_obj_loses),
        TEST(a_glb_embeds_the_pages_of_its_bank_as_the_tree_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
