/* The conventions of OBJ, MTL, GLB and previews, and the options that bear on them. */
#include "export/number_lines.h"
#include "support/obj.h"
#include "writer/models.h"

#include <math.h>
#include <stdlib.h>

static struct design open_model(enum model_kind kind, const char *options)
{
    const struct design design = is_car(kind) ? design_demo_car(kind, 0) : design_demo_stage(kind);
    open_bytes("A.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)), options);
    return design;
}

/* At a place in a batch that varies, since vector instructions leave the last few to a plain loop.
 */
static const char *written(double value)
{
    static size_t calls;
    const size_t count = 1 + calls++ % 40;
    double values[MOST_LINE_VALUES];
    char text[MOST_LINE_VALUES * NUMBER_ROOM];
    char plain[sizeof text];
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    const struct number_lines lines = {"v", values, count, 1};
    *number_lines_write(text, lines) = '\0';
    *number_lines_write_plainly(plain, lines) = '\0';
    assert_string_equal(text, plain);
    const int length = (int)strcspn(text, "\n");
    assert_int_equal(strlen(text), count * (size_t)(length + 1));
    assert_memory_equal(text, "v ", 2);
    return writer_format("%.*s", length - 2, text + 2);
}

DEFINE_TEST(numbers_are_short_and_exact_enough)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "0"},
                 {-1e-15, "0"},
                 {1.5, "1.5"},
                 {-2000, "-2000"},
                 {0.1F, "0.1"},
                 {0.99999999, "1"},
                 {123456.789, "123456.8"},
                 {1.25e-7, "0.000000125"},
                 {1e15, "1000000000000000"},
                 {100000000, "100000000"},
                 {10.0625, "10.0625"},
                 {-0.00012345678, "-0.0001234568"},
                 {0.099999999, "0.1"},
                 {999999.99, "1000000"},
                 {-9999999.7, "-10000000"},
                 {1234567.4, "1234567"},
                 {0.12890625, "0.1289062"},
                 {-5e-13, "0"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_string_equal(written(cases[i].value), cases[i].text);
    struct rng rng = {1};
    for (int i = 0; i < 20000; i++) {
        const double value = ldexp((int32_t)rng_next(&rng), -rng_range(&rng, 0, 45));
        assert_true(fabs(strtod(written(value), NULL) - value) <= 5.1e-7 * fabs(value) + 5.1e-13);
    }
}

DEFINE_TEST(exact_numbers_give_back_any_float)
{
    static const struct {
        float value;
        const char *text;
    } cases[] = {{0, "0.0"},
                 {-0.0F, "-0.0"},
                 {1, "1.0"},
                 {-0.03125F, "-0.03125"},
                 {0.1F, "0.100000001"},
                 {123456792.0F, "123456792.0"},
                 {1e10F, "100000000e+2"},
                 {0x1p-20F, "953674316e-15"}};
    char text[NUMBER_ROOM];
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        *number_write_exact(text, cases[i].value) = '\0';
        assert_string_equal(text, cases[i].text);
    }
    struct rng rng = {1};
    for (int i = 0; i < 50000; i++) {
        const float value = (float)ldexp((int32_t)rng_next(&rng), rng_range(&rng, -180, 96));
        *number_write_exact(text, value) = '\0';
        assert_true(strtof(text, NULL) == value);
    }
}

DEFINE_TEST(whole_numbers_read_as_printf_gives_them)
{
    char text[NUMBER_ROOM];
    enum { COUNT = 1234567 };
    struct numeral *numerals = numerals_new(COUNT);
    for (unsigned value = COUNT; value-- > 0; value -= value / 500) {
        *numeral_write(text, &numerals[value]) = '\0';
        assert_string_equal(text, writer_format("%u", value));
        *number_write_whole(text, 1001 * (uint64_t)value) = '\0';
        assert_string_equal(text, writer_format("%llu", 1001ULL * value));
    }
    free(numerals);
}

DEFINE_TEST(cars_stand_upright_and_face_outward_whichever_way_they_are_stored)
{
    for (int i = 0; i < 6; i++) {
        const enum model_kind kind = (enum model_kind)(i / 2);
        struct design design = design_demo_car(kind, 0);
        design.part_count = 1;
        const struct mesh_design *hull = design.parts[0].mesh;
        for (int k = 0; i % 2 && k < hull->point_count; k++)
            hull->points[k].x *= -1;
        struct written_model model = write_model(&design, 1, FIELD_NONE);
        /* The writer's normals follow the winding, so here they are turned outward again. */
        const size_t mesh = 0x14 + (size_t)get32(model.model, 0x30);
        for (size_t k = 0; i == 1 && k < 4 * (size_t)hull->point_count; k++)
            model.model.data[0x14 + get32(model.model, mesh + 0x14) + 4 * k + 3] ^= 0x80;
        open_bytes("A.PAK", write_model_pak(&design, model), NULL);
        const struct obj obj = read_obj("000/02", "model.obj");
        const double middle = kind == PC_CAR ? 500 * PC_UNIT : 500;
        assert_int_equal(obj.count, 2 * hull->face_count);
        for (const struct obj_face *face = obj.faces; face < obj.faces + obj.count; face++) {
            const struct point n = obj_face_normal(face);
            const struct point p = face->points[0];
            const struct point stored = face->normals[0];
            assert_true(p.y > 0 && n.x * p.x + n.y * (p.y - middle) + n.z * p.z > 0);
            assert_true(fabs(sqrt(stored.x * stored.x + stored.y * stored.y + stored.z * stored.z) -
                             (kind == PC_CAR)) < 1e-5);
        }
    }
}

DEFINE_TEST(up_and_scale_move_the_obj)
{
    open_model(PC_CAR, NULL);
    const struct obj_face plain = read_obj("000/02", "model.obj").faces[9];
    const struct bytes glb = read_at("000/02/model.glb");
    open_model(PC_CAR, "up=z,scale=2.5");
    const struct obj_face turned = read_obj("000/02", "model.obj").faces[9];
    assert_float_equal((float)turned.points[0].x, (float)(2.5 * plain.points[0].x), 1e-4F);
    assert_float_equal((float)turned.points[0].y, (float)(-2.5 * plain.points[0].z), 1e-4F);
    assert_float_equal((float)turned.points[0].z, (float)(2.5 * plain.points[0].y), 1e-4F);
    assert_float_equal((float)turned.normals[0].z, (float)plain.normals[0].y, 1e-6F);
    open_model(PC_CAR, "up=z");
    assert_bytes(read_at("000/02/model.glb"), glb);
}

DEFINE_TEST(bad_options_are_refused_by_name)
{
    static const char *const bad[] = {"cache",       "cache=",   "cache=-1", "cache=1T",
                                      "cache=1e30G", "up=x",     "up",       "scale=0",
                                      "scale=nan",   "scale=1x", "mips=1",   "colour"};
    bytes_save(bytes_of_text("x"), "game/file");
    for (size_t i = 0; i < LENGTH_OF(bad); i++) {
        const struct eden_error error = refusal_of("game", bad[i]);
        assert_int_equal(error.status, EDEN_BAD_OPTION);
        assert_contains(error.text, writer_format("\"%s\"", bad[i]));
    }
    open_path("game", "cache=1.5g,,cache=4096,up=Y,scale=.5,");
}

DEFINE_TEST(map_d_stands_only_where_there_is_alpha)
{
    open_model(PC_CAR, NULL);
    assert_contains(text_at("000/02/model.mtl"), "newmtl black\nKd 0 0 0\n");
    assert_contains(text_at("000/02/model.mtl"), "map_Kd textures/page_00.png\n");
    assert_lacks(text_at("000/02/model.mtl"), "map_d");
    open_model(NFS5_TRACK, NULL);
    assert_contains(text_at("000/02/model.mtl"),
                    "map_Kd textures/atlas.png\n\nnewmtl atlas_cut_out");
    assert_contains(text_at("000/02/model.mtl"), "map_d textures/atlas.png\n");
}

DEFINE_TEST(a_preview_shows_the_model_at_a_fixed_size)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        open_model(kind, NULL);
        assert_true(eden_size_is_known(node_at("000/02/preview.png")));
        assert_false(eden_size_is_known(node_at("000/02/model.obj")));
        const struct picture preview = decode_png(read_at("000/02/preview.png"));
        size_t drawn = 0;
        size_t telling = 0;
        assert_int_equal(preview.width * preview.height, 320 * 240);
        for (size_t i = 0; i < (size_t)320 * 240; i++) {
            const uint32_t colour = preview.pixels[i];
            drawn += colour != preview.pixels[0];
            /* The car's blue stripes, or the stage's grass. */
            telling += (colour >> (is_car(kind) ? 16 : 8) & 255) > (colour & 255) + 40;
        }
        assert_in_range(drawn, 320 * 240 / 8, 320 * 240 / 2);
        assert_true(telling > drawn / 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(numbers_are_short_and_exact_enough),
        TEST(exact_numbers_give_back_any_float),
        TEST(whole_numbers_read_as_printf_gives_them),
        TEST(cars_stand_upright_and_face_outward_whichever_way_they_are_stored),
        TEST(up_and_scale_move_the_obj),
        TEST(bad_options_are_refused_by_name),
        TEST(map_d_stands_only_where_there_is_alpha),
        TEST(a_preview_shows_the_model_at_a_fixed_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
