/* Wheels: placed by a field, stood in the body's arches, or left where they are stored. */
#include "support/judge.h"
#include "support/layout_check.h"
#include "writer/models.h"

#include <math.h>

enum { WHEELS = 4, CARS = 3 };

/* In the design's units, of about a millimetre. An arch is 40 wider than its wheel. */
enum { ARCH_TOLERANCE = 70, EXACT = 1 };

static const char *const wheel_names[WHEELS] = {"_wheel_front_left", "_wheel_front_right",
                                                "_wheel_rear_left", "_wheel_rear_right"};

static const struct car_shape loose = {.wheel_radius = 320,
                                       .front_axle = 1350,
                                       .rear_axle = -1150,
                                       .has_arches = true,
                                       .wheels_are_loose = true};

static struct design cars[CARS];

/* Cars of this shape, each with other axles and wheels, so that no one answer fits them all. */
static void open_cars(const struct written_layout *layout, struct car_shape shape,
                      const char *options)
{
    struct rng rng = {layout->seed};
    for (int i = 0; i < CARS; i++) {
        cars[i] = design_wheeled_car(layout->kind, &rng, shape, NULL);
        shape.wheel_radius += 25;
        shape.front_axle -= 160;
        shape.rear_axle -= 130;
    }
    open_bytes("A.PAK", write_archive(cars, CARS, layout), options);
}

static void open_plain_cars(enum model_kind kind, struct car_shape shape, const char *options)
{
    const struct written_layout layout = choose_layout(kind, 0, 1, FIELD_NONE);
    open_cars(&layout, shape, options);
}

struct found_wheel {
    const char *object;
    size_t triangles;
    struct point centre;
    double disc_x; /* of the outer side, which is the only one with a texture */
};

static struct found_wheel find_wheel(const struct obj *obj, const char *name)
{
    struct found_wheel wheel = {.object = ""};
    struct point low = {INFINITY, INFINITY, INFINITY};
    struct point high = {-INFINITY, -INFINITY, -INFINITY};
    for (const struct obj_face *face = obj->faces; face < obj->faces + obj->count; face++) {
        if (!strstr(face->object, name))
            continue;
        wheel.object = face->object;
        wheel.triangles++;
        if (face->material->texture.pixels)
            wheel.disc_x = face->points[0].x;
        for (const struct point *p = face->points; p < face->points + 3; p++) {
            low = (struct point){fmin(low.x, p->x), fmin(low.y, p->y), fmin(low.z, p->z)};
            high = (struct point){fmax(high.x, p->x), fmax(high.y, p->y), fmax(high.z, p->z)};
        }
    }
    wheel.centre = (struct point){(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
    return wheel;
}

/* A wheel that is mirrored without a change of winding would show its back. */
static void assert_discs_face_outward(const struct obj *obj)
{
    for (const struct obj_face *face = obj->faces; face < obj->faces + obj->count; face++)
        if (strstr(face->object, "_wheel_") && face->material->texture.pixels)
            assert_true(obj_face_normal(face).x * face->points[0].x > 0);
}

static void assert_wheels_stand(const struct design *car, const char *folder, int tolerance)
{
    const struct obj obj = read_obj(folder, "model.obj");
    const double unit = is_pc(car->kind) ? PC_UNIT : 1;
    for (int i = 0; i < WHEELS; i++) {
        const struct placed_mesh *part = &car->parts[car->body_count + i];
        const struct point hub = to_output(car->kind, part->shift);
        const struct found_wheel wheel = find_wheel(&obj, wheel_names[i]);
        assert_contains(wheel.object, "mesh_0");
        assert_string_equal(wheel.object + strlen("mesh_00"), wheel_names[i]);
        assert_int_equal(wheel.triangles, 3 * part->mesh->face_count / 2);
        assert_in_range(lround(fabs(wheel.centre.x - hub.x) / unit), 0, tolerance);
        assert_in_range(lround(fabs(wheel.centre.y - hub.y) / unit), 0, tolerance);
        assert_in_range(lround(fabs(wheel.centre.z - hub.z) / unit), 0, tolerance);
        assert_true(fabs(wheel.disc_x) > fabs(wheel.centre.x));
    }
    assert_discs_face_outward(&obj);
    assert_false(exists(writer_format("%s/error.txt", folder)));
}

/* The comments before the first statement. */
static const char *obj_header(const char *folder)
{
    const char *text = text_at(writer_format("%s/model.obj", folder));
    const char *end = strstr(text, "\nmtllib ");
    return writer_format("%.*s", end ? (int)(end - text) : 0, text);
}

static void assert_assumed(const char *folder, bool is_assumed)
{
    const char *basis = string_at(writer_format("%s/info.json", folder), "models/0/layers/wheels");
    const char *remark = strstr(obj_header(folder), "# ASSUMED:");
    assert_int_equal(strcmp(basis, "assumed") == 0, is_assumed);
    assert_int_equal(remark && strstr(remark, "wheel"), is_assumed);
}

DEFINE_TEST(loose_wheels_are_stood_in_the_arches_and_face_outward)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        for (int is_alike = 0; is_alike < 2; is_alike++) {
            struct car_shape shape = loose;
            shape.wheels_are_alike = is_alike;
            open_plain_cars(kind, shape, NULL);
            for (int i = 0; i < CARS; i++)
                assert_wheels_stand(&cars[i], writer_format("%03d/02", i), ARCH_TOLERANCE);
        }
    }
}

DEFINE_TEST(the_assumption_is_stated_in_the_info_and_the_obj)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        open_plain_cars(kind, loose, NULL);
        assert_assumed("000/02", true);
        assert_string_equal(string_at("000/02/info.json", "status"), "whole");
    }
}

DEFINE_TEST(wheels_that_are_already_placed_are_named_and_not_moved)
{
    struct car_shape shape = loose;
    shape.wheels_are_loose = false;
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        open_plain_cars(kind, shape, NULL);
        assert_string_equal(judge_model(&cars[0], "000/02").why, "");
        assert_wheels_stand(&cars[0], "000/02", EXACT);
        assert_assumed("000/02", false);
    }
}

DEFINE_TEST(a_coarse_model_takes_the_hubs_of_the_finest)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        const struct written_layout layout = choose_layout(kind, 0, 2, FIELD_NONE);
        struct rng rng = {2};
        struct car_shape shape = loose;
        const struct design fine = design_wheeled_car(kind, &rng, shape, NULL);
        shape.has_arches = false;
        struct design coarse = design_wheeled_car(kind, &rng, shape, fine.art);
        coarse.level = 2;
        struct block_design block = plain_block(write_scene(&fine, &layout));
        block.payloads[block.count++] = plain_payload(write_scene(&coarse, &layout).model);
        open_bytes("A.PAK", write_pak(&block, 1, record_size_of(kind), MULTIBLOC), NULL);
        assert_wheels_stand(&coarse, "000/03", ARCH_TOLERANCE);
        assert_assumed("000/03", true);
        assert_wheels_stand(&fine, "000/02", ARCH_TOLERANCE);
    }
}

DEFINE_TEST(wheels_stay_as_stored_on_request)
{
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        open_plain_cars(kind, loose, "wheels=stored");
        assert_string_equal(judge_model(&cars[0], "000/02").why, "");
        assert_assumed("000/02", false);
    }
    const struct eden_error error = refusal_of("A.PAK", "wheels=square");
    assert_int_equal(error.status, EDEN_BAD_OPTION);
    assert_contains(error.text, "wheels=square");
}

DEFINE_TEST(with_no_arches_the_wheels_stay_and_error_txt_says_so)
{
    struct car_shape shape = loose;
    shape.has_arches = false;
    for (enum model_kind kind = PC_CAR; kind <= NFS5_CAR; kind++) {
        open_plain_cars(kind, shape, NULL);
        const struct judgement judgement = judge_model(&cars[0], "000/02");
        assert_contains(judgement.why, "wheels");
        assert_int_equal(judgement.verdict, ADMITTED);
        assert_int_equal(judgement.lacking, 0);
        assert_assumed("000/02", false);
    }
}

static struct written_layout layout_with(enum pc_transform transform)
{
    for (uint64_t seed = 0;; seed++) {
        const struct written_layout layout =
            choose_layout(PC_CAR, ROUGH_PC_TRANSFORMS, seed, FIELD_NONE);
        if (layout.pc_transform == transform)
            return layout;
    }
}

/* The bodies have no arches, so only the transform can place the wheels. */
DEFINE_TEST(a_pc_transform_places_the_wheels_in_each_of_its_forms)
{
    struct car_shape shape = loose;
    shape.has_arches = shape.wheels_are_loose = false;
    shape.wheels_are_alike = true;
    for (enum pc_transform transform = PC_TRANSLATION; transform < PC_TRANSFORMS; transform++) {
        const struct written_layout layout = layout_with(transform);
        open_cars(&layout, shape, NULL);
        for (int i = 0; i < CARS; i++)
            assert_string_equal(judge_model(&cars[i], writer_format("%03d/02", i)).why, "");
        assert_string_equal(layout_differences(&layout, "000/02"), "");
        assert_wheels_stand(&cars[0], "000/02", EXACT);
        assert_assumed("000/02", false);
    }
}

DEFINE_TEST(the_centre_and_box_of_a_pc_mesh_do_not_pass_for_a_transform)
{
    const struct written_layout layout = choose_layout(PC_CAR, ROUGH_MESH_BOUNDS, 1, FIELD_NONE);
    open_cars(&layout, loose, NULL);
    assert_string_equal(layout_differences(&layout, "000/02"), "");
    assert_wheels_stand(&cars[0], "000/02", ARCH_TOLERANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(loose_wheels_are_stood_in_the_arches_and_face_outward),
        TEST(the_assumption_is_stated_in_the_info_and_the_obj),
        TEST(wheels_that_are_already_placed_are_named_and_not_moved),
        TEST(a_coarse_model_takes_the_hubs_of_the_finest),
        TEST(wheels_stay_as_stored_on_request),
        TEST(with_no_arches_the_wheels_stay_and_error_txt_says_so),
        TEST(a_pc_transform_places_the_wheels_in_each_of_its_forms),
        TEST(the_centre_and_box_of_a_pc_mesh_do_not_pass_for_a_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
