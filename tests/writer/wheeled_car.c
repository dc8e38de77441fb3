/* A seeded car with round wheels, and a body that may have arches for them. */
#include "writer/designer.h"

#include <math.h>

enum { HALF_LENGTH = 2100, HALF_WIDTH = 880, SILL = 200, BELT = 950, ROOF = 1400 };
enum { ARCH_CLEARANCE = 40, ARCH_STEPS = 8, SECTION_POINTS = 7 };
enum { WHEEL_HALF_WIDTH = 110, WHEEL_SIDES = 12, WHEELS = 4 };
enum { MOST_STATIONS = 2 * (ARCH_STEPS + 1) + 4 };

/* A place along the car, and the height of the body's lower edge there. */
struct station {
    double z, edge;
};

static int add_arch(struct station *stations, int count, struct car_shape shape, int axle)
{
    const double radius = shape.wheel_radius + ARCH_CLEARANCE;
    for (int i = 0; i <= ARCH_STEPS; i += shape.has_arches ? 1 : ARCH_STEPS) {
        const double angle = M_PI * i / ARCH_STEPS;
        stations[count++] = (struct station){
            round(axle + radius * cos(angle)),
            i % ARCH_STEPS ? round(shape.wheel_radius + radius * sin(angle)) : SILL};
    }
    return count;
}

static const struct mesh_design *make_body(struct designer *designer, struct car_shape shape)
{
    struct station stations[MOST_STATIONS] = {{HALF_LENGTH, SILL}};
    int count = add_arch(stations, 1, shape, shape.front_axle);
    stations[count++] = (struct station){300, SILL};
    stations[count++] = (struct station){-300, SILL};
    count = add_arch(stations, count, shape, shape.rear_axle);
    stations[count++] = (struct station){-HALF_LENGTH, SILL};
    struct mesh_design *grid = mesh_new(count * SECTION_POINTS, count * SECTION_POINTS);
    for (int i = 0; i < count; i++) {
        const double z = stations[i].z;
        const double top = z <= 300 && z > -1500 ? ROOF : BELT + 80;
        const struct point right[] = {
            {HALF_WIDTH, -stations[i].edge, z}, {HALF_WIDTH, -BELT, z}, {650, -top, z}};
        struct point *section = &grid->points[(size_t)i * SECTION_POINTS];
        for (int k = 0; k < 3; k++) {
            section[k] = right[k];
            section[5 - k] = (struct point){-right[k].x, right[k].y, z};
        }
        section[6] = right[0];
    }
    mesh_add_grid(grid, count, SECTION_POINTS, 0);
    return designer_finish(designer, grid);
}

/* The tread, and a disc on the side of +x. */
static const struct mesh_design *make_wheel(struct designer *designer, int radius)
{
    enum { HUB = 2 * WHEEL_SIDES };
    struct mesh_design *mesh = mesh_new(HUB + 1, 2 * WHEEL_SIDES);
    for (int i = 0; i < HUB; i++) {
        const double angle = 2 * M_PI * (i % WHEEL_SIDES) / WHEEL_SIDES;
        mesh->points[i] = (struct point){i < WHEEL_SIDES ? WHEEL_HALF_WIDTH : -WHEEL_HALF_WIDTH,
                                         round(radius * cos(angle)), round(radius * sin(angle))};
    }
    mesh->points[HUB] = (struct point){WHEEL_HALF_WIDTH, 0, 0};
    for (int i = 0; i < WHEEL_SIDES; i++) {
        const int next = (i + 1) % WHEEL_SIDES;
        mesh->faces[mesh->face_count++] = (struct face_design){
            4, {next, i, next + WHEEL_SIDES, i + WHEEL_SIDES}, .material = LOOK_BLACK};
        mesh->faces[mesh->face_count] = (struct face_design){.corners = 3, .index = {HUB, i, next}};
        designer_paint_with(designer, &mesh->faces[mesh->face_count++], 1);
    }
    return mesh;
}

struct design design_wheeled_car(enum model_kind kind, struct rng *rng, struct car_shape shape,
                                 struct art *art)
{
    struct designer designer = {
        {.kind = kind, .art = art ? art : art_random(kind, rng, 0, 0), .body_count = 1}, rng, 0, 0};
    struct design *design = &designer.design;
    design->parts[design->part_count++] = place_at(make_body(&designer, shape), (struct point){0});
    const struct placed_mesh master =
        place_at(make_wheel(&designer, shape.wheel_radius), (struct point){0});
    for (int i = 0; i < WHEELS; i++) {
        const bool is_left = i % 2 == 0;
        struct placed_mesh wheel = place_at(mesh_baked(&master), (struct point){0});
        wheel.turn = is_left ? M_PI : 0;
        if (!shape.wheels_are_alike)
            wheel = place_at(mesh_baked(&wheel), (struct point){0});
        wheel.shift =
            (struct point){(is_left ? -1 : 1) * (HALF_WIDTH - WHEEL_HALF_WIDTH),
                           -shape.wheel_radius, i < 2 ? shape.front_axle : shape.rear_axle};
        wheel.is_loose = shape.wheels_are_loose;
        design->parts[design->part_count++] = wheel;
    }
    return *design;
}
