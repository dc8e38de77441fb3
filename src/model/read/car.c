#include "model/read/car.h"

#include "model/read/gaps.h"
#include "model/read/hub.h"

/* Positive where a wheel's outer face, which is the more closed one, lies towards +x. */
static double outer_side(const struct survey *survey, size_t mesh)
{
    const struct mesh_set *set = &survey->scenery;
    const struct transform *transform = &survey->car_parts[mesh].transform;
    double side = 0;
    for (size_t r = set->first_runs[mesh]; r < set->first_runs[mesh + 1]; r++) {
        const struct run *run = &set->runs[r];
        for (size_t i = 0; run->faces && i < run->count; i++) {
            for (size_t half = 0; half + 3 <= run_corners(run); half++) {
                struct vec3 p[3];
                for (size_t k = 0; k < 3; k++)
                    p[k] = transform_point(
                        transform, vertex_read(survey, run->pool, run->faces[i].index[half + k]));
                side += fabsf(face_normal(p[0], p[1], p[2]).x) * (p[0].x + p[1].x + p[2].x);
            }
        }
    }
    return side;
}

static void stand_wheel(struct part_of_car *wheel, bool turns, const struct axles *axles,
                        size_t corner)
{
    struct transform transform = wheel->transform;
    for (size_t row = 0; turns && row < 3; row += 2)
        transform.rows[row] = vec3_scale(transform.rows[row], -1);
    part_place(wheel, transform);
    struct vec3 face = vec3_middle(wheel->bounds.low, wheel->bounds.high);
    struct vec3 target = axles->middle[corner / 2];
    face.x = corner % 2 ? wheel->bounds.high.x : wheel->bounds.low.x;
    target.x += corner % 2 ? axles->reach[corner / 2] : -axles->reach[corner / 2];
    transform.shift = vec3_add(transform.shift, vec3_sub(target, face));
    part_place(wheel, transform);
}

/* Each wheel takes a corner on the side that it faces while one is free, and else turns about. */
static void stand_wheels(struct reading *reading, struct wheels *wheels)
{
    const struct wheels loose = *wheels;
    size_t taken[2] = {0};
    for (size_t i = 0; i < WHEELS; i++) {
        const size_t facing = outer_side(reading->survey, loose.mesh[i]) >= 0;
        const size_t side = taken[facing] < 2 ? facing : !facing;
        const size_t corner = side + (taken[side]++ ? 0 : 2);
        stand_wheel(&reading->survey->car_parts[loose.mesh[i]], side != facing, &reading->axles,
                    corner);
        wheels->mesh[corner] = loose.mesh[i];
    }
    wheels->are_in_corners = true;
    report_layer(reading->report, "wheels", BASIS_ASSUMED);
    report_assumption(reading->report, "No field places the wheels, so they stand in the arches "
                                       "of the body. -o wheels=stored leaves them at the origin.");
}

static void settle_loose_parts(struct reading *reading, struct wheels *wheels)
{
    struct arena *arena = reading->survey->arena;
    struct error why;
    if (wheels->piled > 1) {
        fail(&why, CAUSE_UNRESOLVED, "could not find %s", fields[MESH_TRANSLATION].meaning);
        report_gap(reading->report, "placement",
                   arena_format(arena, "%zu parts lie at the origin", wheels->piled), &why);
    }
    if (wheels->loose < 2)
        return;
    if (reading->wheel_policy == WHEELS_AS_STORED) {
        report_note(reading->report, "No field places the wheels, and they are left as stored.");
    } else if (reading->wheel_policy == WHEELS_IN_ARCHES) {
        stand_wheels(reading, wheels);
    } else {
        fail(&why, CAUSE_UNRESOLVED, "no field places them, and %s",
             wheels->loose == WHEELS
                 ? "the body shows no clear arches to stand them in; -o wheels=stored accepts that"
                 : "only a set of four can be stood in the arches");
        report_gap(reading->report, "wheels",
                   arena_format(arena, "%zu wheels lie at the origin", wheels->loose), &why);
    }
}

static const struct car_mesh *describe_meshes(const struct survey *survey,
                                              const struct wheels *wheels)
{
    const size_t count = survey->scenery.meshes.count;
    struct car_mesh *meshes = ARENA_NEW(survey->arena, struct car_mesh, count);
    for (size_t i = 0; i < count; i++)
        meshes[i].name = arena_format(survey->arena, "mesh_%02zu", i);
    /* A car points to +z, so its left is +x where y is up and -x where y is down. */
    const size_t left = survey->format->axes.rows[1].y > 0;
    for (size_t corner = 0; wheels->are_in_corners && corner < WHEELS; corner++) {
        struct car_mesh *wheel = &meshes[wheels->mesh[corner]];
        wheel->name =
            arena_format(survey->arena, "%s_wheel_%s_%s", wheel->name,
                         corner / 2 ? "front" : "rear", corner % 2 == left ? "left" : "right");
        wheel->pivot = hub_of(&survey->car_parts[wheels->mesh[corner]]);
    }
    return meshes;
}

void car_begin_mesh(struct reading *reading, const struct car_mesh *mesh, uint32_t traits)
{
    builder_object(&reading->builder, mesh->name, traits);
    builder_pivot(&reading->builder, mesh->pivot);
}

const struct car_mesh *car_prepare(struct reading *reading)
{
    struct survey *survey = reading->survey;
    const size_t count = survey->scenery.meshes.count;
    struct wheels wheels = {0};
    struct error why;
    report_layer(reading->report, "shape",
                 format_leaves_open(survey->format, VERTICES) ? BASIS_SOLVED : BASIS_STATED);
    if (!part_is_whole(reading, PART_MESHES, "shape", "the whole model is missing") ||
        !survey->car_parts)
        return NULL;
    reading_check_runs(reading, &survey->scenery, "shape");
    report_count(reading->report, "meshes", count);
    report_layer(reading->report, "placement",
                 choice_of(survey->layout, MESH_TRANSLATION) == CHOICE_NONE ? BASIS_ASSUMED
                                                                            : BASIS_SOLVED);
    const char *missing = arena_format(survey->arena, "none of the %zu meshes is placed", count);
    reading->model->unplaced = !part_is_whole(reading, PART_PLACEMENT, "placement", missing);
    if (!reading->model->unplaced &&
        !fields_are_known(survey->layout, MATRIX_ORDER, MATRIX_ORDER, &why)) {
        report_gap(reading->report, "placement", missing, &why);
        reading->model->unplaced = true;
    }
    if (!reading->model->unplaced) {
        wheels = wheels_find(survey->car_parts, count);
        settle_loose_parts(reading, &wheels);
    }
    return describe_meshes(survey, &wheels);
}
