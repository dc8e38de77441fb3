/* The scale that an archive chooses, and the names of levels of detail. */
#include "support/obj.h"
#include "writer/models.h"

#include <math.h>

/* Along the longest axis. */
static double size_of(const char *folder)
{
    const struct obj obj = read_obj(folder, "model.obj");
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const struct obj_face *face = obj.faces; face < obj.faces + obj.count; face++) {
        for (int i = 0; i < 9; i++) {
            const struct point p = face->points[i / 3];
            const double value = (const double[]){p.x, p.y, p.z}[i % 3];
            low[i % 3] = fmin(low[i % 3], value);
            high[i % 3] = fmax(high[i % 3], value);
        }
    }
    return fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2]));
}

static double scale_at(const char *folder)
{
    return json_number_value(json_at(writer_format("%s/info.json", folder), "models/0/scale"));
}

static bool is_power(double scale, double base)
{
    return fabs(pow(base, round(log(scale) / log(base))) / scale - 1) < 1e-8;
}

DEFINE_TEST(cars_and_roads_come_in_about_metres)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        const struct design design =
            is_car(kind) ? design_demo_car(kind, 0) : design_demo_stage(kind);
        open_bytes("A.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)), NULL);
        const double stored = size_of("000/02");
        assert_null(json_at("000/02/info.json", "models/0/layers/scale"));
        open_path("A.PAK", "scale=Auto");
        const double scale = scale_at("000/02");
        assert_true(is_power(scale, 2) || is_power(scale, 10));
        assert_true(fabs(size_of("000/02") / stored / scale - 1) < 1e-5);
        assert_string_equal(string_at("000/02/info.json", "models/0/layers/scale"), "assumed");
        assert_contains(text_at("000/02/model.obj"), "# ASSUMED: The game's units are ");
        if (is_car(kind)) {
            assert_in_range(10 * stored * scale, 28, 56);
            continue;
        }
        const struct chunk_design *chunk = &design.chunks[0];
        const struct point left = chunk->road.points[0];
        const struct point right = chunk->road.points[chunk->columns - 1];
        const double unit = is_pc(kind) ? PC_UNIT : 1;
        assert_in_range(10 * hypot(left.x - right.x, left.z - right.z) * unit * scale, 66, 134);
    }
}

DEFINE_TEST(the_default_is_auto)
{
    const struct design design = design_demo_car(VR2_CAR, 0);
    open_bytes("A.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)),
               "scale=auto");
    assert_string_equal(run("edentool cat A.PAK 000/02/model.obj").out,
                        text_at("000/02/model.obj"));
}

DEFINE_TEST(a_small_car_stays_small_beside_the_others)
{
    struct design designs[3];
    for (int i = 0; i < 3; i++) {
        designs[i] = design_demo_car(PC_CAR, 0);
        designs[i].part_count = 1;
    }
    const struct mesh_design *hull = designs[0].parts[0].mesh;
    for (int k = 0; k < hull->point_count; k++)
        hull->points[k] =
            (struct point){hull->points[k].x / 4, hull->points[k].y / 4, hull->points[k].z / 4};
    const struct written_layout layout = choose_layout(PC_CAR, 0, 1, FIELD_NONE);
    open_bytes("A.PAK", write_archive(designs, 3, &layout), "scale=auto");
    assert_in_range(10 * size_of("000/02"), 7, 14);
    assert_in_range(10 * size_of("001/02"), 28, 56);
}

static const char *names_of_tracks(const size_t *sizes, int count)
{
    struct bytes payloads[8] = {bytes_of_text("lead")};
    for (int i = 0; i < count; i++)
        payloads[i + 1] = write_envelope(0, 16, noise(1, sizes[i]));
    open_bytes("A.PAK", write_simple_pak(payloads, count + 1, 20), NULL);
    return names_at("000") + strlen("00_data ");
}

DEFINE_TEST(passes_of_a_track_are_named_by_falling_size)
{
    assert_string_equal(names_of_tracks((const size_t[]){9000}, 1), "01_track ");
    assert_string_equal(names_of_tracks((const size_t[]){5000, 9000}, 2),
                        "01_track_low 02_track_high ");
    assert_string_equal(names_of_tracks((const size_t[]){9000, 9000}, 2),
                        "01_track_high 02_track_low ");
    assert_string_equal(names_of_tracks((const size_t[]){90000, 20000, 50000}, 3),
                        "01_track_high 02_track_low 03_track_medium ");
    assert_string_equal(string_at("000/03/info.json", "kind"), "track_medium");
    assert_string_equal(names_of_tracks((const size_t[]){600, 90000}, 2), "01_track 02_track ");
}

DEFINE_TEST(only_nfs5_has_plain_cars)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        const struct design design = design_demo_car(kind, 0);
        struct written_model written = write_model(&design, 1, FIELD_NONE);
        set_number(&written.model, 0x14, 2, 2);
        open_bytes("A.PAK", write_model_pak(&design, written), NULL);
        assert_contains(names_at("000"), kind == NFS5_CAR ? "02_car " : "02_car_low ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cars_and_roads_come_in_about_metres),
        TEST(the_default_is_auto),
        TEST(a_small_car_stays_small_beside_the_others),
        TEST(passes_of_a_track_are_named_by_falling_size),
        TEST(only_nfs5_has_plain_cars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
