/* The demo's rally car: a hull lofted through cross-sections, painted as a function of place. */
#include "writer/design.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT, TOP, FRONT, BACK, WHEEL, WING, LOOKS };
enum { BLACK = 1, BODY, STRIPE, ACCENT, GLASS, WHITE, LAMP, RED, METAL };
enum {
    HALF_LENGTH = 2000,
    HALF_WIDTH = 880,
    HEIGHT = 1440,
    FLOOR = 220,
    WHEEL_RADIUS = 340,
    ARCH_RADIUS = 390,
    AXLE = 1250,
    SECTION_POINTS = 6,
    MOST_SECTIONS = 32,
    BOX_CORNERS = 8,
    SPOKES = 14
};

static const struct station {
    double z, belt, roof, width;
} stations[] = {
    {2000, 520, 560, 720},   {1850, 680, 730, 840},  {1300, 780, 860, 880},
    {750, 860, 940, 880},    {150, 880, 1400, 880},  {-600, 890, 1430, 880},
    {-1300, 900, 1390, 880}, {-1850, 900, 960, 850}, {-2000, 620, 660, 790},
};

static const struct material_design looks[LOOKS] = {
    {0, 0, 256, 80, 0, 0},    {0, 80, 256, 80, 0, 0},  {0, 160, 256, 48, 0, 0},
    {0, 208, 64, 32, 0, 0},   {64, 208, 64, 32, 0, 0}, {128, 208, 48, 48, 0, 0},
    {192, 208, 32, 16, 0, 0},
};

static struct station station_at(double z)
{
    size_t i = 1;
    while (i + 1 < LENGTH_OF(stations) && stations[i].z > z)
        i++;
    const struct station *a = &stations[i];
    const struct station *b = &stations[i - 1];
    const double part = (z - a->z) / (b->z - a->z);
    return (struct station){z, round(a->belt + part * (b->belt - a->belt)),
                            round(a->roof + part * (b->roof - a->roof)),
                            round(a->width + part * (b->width - a->width))};
}

/* The height of the hull's lower edge, which rises over each wheel. */
static double sill_at(double z)
{
    const double from_axle = fabs(fabs(z) - AXLE);
    return from_axle < ARCH_RADIUS
               ? round(WHEEL_RADIUS + sqrt(ARCH_RADIUS * ARCH_RADIUS - from_axle * from_axle))
               : FLOOR;
}

/* Letters of three by five dots, with `across` and `down` in dots from the first one's corner. */
static bool is_lettered(const char *text, double across, double down)
{
    static const char letters[] = "EDN27";
    static const char *const shapes[] = {"####  ## #  ###", "## # ## ## ### ", "#### ## ## ## #",
                                         "###  #####  ###", "###  #  # #  # "};
    if (across < 0 || down < 0 || down >= 5 || across >= 4 * (double)strlen(text) ||
        (int)across % 4 == 3)
        return false;
    return shapes[strchr(letters, text[(int)across / 4]) - letters]
                 [(int)down * 3 + (int)across % 4] == '#';
}

/* `rightward` is z as a viewer of this side sees it, so that the lettering is never mirrored. */
static int paint_side(double z, double height, double rightward, const char *number)
{
    const double door = rightward - (rightward == z ? 150 : -150);
    const double flank = rightward - (rightward == z ? -600 : 600);
    if (hypot(fabs(z) - AXLE, height - WHEEL_RADIUS) < ARCH_RADIUS + 25 || height < FLOOR + 60)
        return BLACK;
    if (height > 950 && height < station_at(z).roof - 90 && fabs(z + 480) > 50 && z > -1500)
        return GLASS;
    if (hypot(door, height - 590) < 250)
        return is_lettered(number, door / 62 + 1.5, (745 - height) / 62) ? BLACK : WHITE;
    if (is_lettered("EDEN", flank / 47 + 7.5, (880 - height) / 36))
        return STRIPE;
    const double band = height - 400 + z * 0.07;
    return band > 0 && band < 130 ? STRIPE : band > 160 && band < 220 ? ACCENT : BODY;
}

static int paint_end(double across, double up, int lamp)
{
    if (up > 0.5 && up < 0.9 && fabs(across) > 0.5 && fabs(across) < 0.92)
        return lamp;
    return up < 0.2 || (fabs(across) < 0.42 && up > 0.35 && up < 0.8) ? BLACK : BODY;
}

/* `u` and `v` run from 0 to 1 over the look's rectangle. */
static int paint_look(int look, double u, double v, const char *number)
{
    const double z = (2 * u - 1) * HALF_LENGTH;
    const double radius = 2 * hypot(u - 0.5, v - 0.5);
    const double aside = fabs(2 * v - 1);
    switch (look) {
    case LEFT:
    case RIGHT:
        return paint_side(look == LEFT ? -z : z, (1 - v) * HEIGHT, z, number);
    case TOP:
        if (aside < 0.66 && ((z > 200 && z < 710) || (z > -1780 && z < -1350)))
            return GLASS;
        return aside > 0.06 && aside < 0.26 ? STRIPE : aside > 0.3 && aside < 0.36 ? ACCENT : BODY;
    case FRONT:
    case BACK:
        return paint_end(2 * u - 1, 1 - v, look == FRONT ? LAMP : RED);
    case WHEEL:
        return radius > 0.7 ||
                       (radius > 0.22 && radius < 0.58 && sin(6 * atan2(v - 0.5, u - 0.5)) > 0.2)
                   ? BLACK
                   : METAL;
    default:
        return STRIPE;
    }
}

static struct art *paint_car(int livery)
{
    static const int colours[2][METAL][3] = {
        {{16, 16, 20},
         {240, 240, 236},
         {16, 64, 184},
         {216, 32, 32},
         {48, 80, 104},
         {248, 248, 248},
         {248, 232, 152},
         {208, 24, 24},
         {200, 200, 208}},
        {{16, 16, 20},
         {200, 32, 32},
         {248, 208, 40},
         {248, 248, 248},
         {48, 80, 104},
         {248, 248, 248},
         {248, 232, 152},
         {248, 128, 32},
         {224, 184, 72}},
    };
    struct art *art = art_new(1);
    art->palette_count = 4;
    art->material_count = LOOKS;
    memcpy(art->materials, looks, sizeof looks);
    for (int i = 0; i < METAL; i++)
        art->palettes[0][i + 1] =
            art_word(colours[livery][i][0], colours[livery][i][1], colours[livery][i][2]);
    for (int i = 0; i < SIDE * SIDE; i++)
        art->pages[0][i / SIDE][i % SIDE] = BLACK;
    for (int look = 0; look < LOOKS; look++)
        for (int y = 0; y < looks[look].height; y++)
            for (int x = 0; x < looks[look].width; x++)
                art->pages[0][looks[look].y + y][looks[look].x + x] =
                    (uint8_t)paint_look(look, (x + 0.5) / looks[look].width,
                                        (y + 0.5) / looks[look].height, livery ? "7" : "2");
    return art;
}

static void project(struct face_design *face, int corner, struct point p)
{
    const double along = (p.z / HALF_LENGTH + 1) / 2;
    const double across = (p.x / HALF_WIDTH + 1) / 2;
    const double places[LOOKS][2] = {
        {1 - along, 1 + p.y / HEIGHT},
        {along, 1 + p.y / HEIGHT},
        {along, across},
        {(p.x / 720 + 1) / 2, (p.y + 560) / (560 - FLOOR)},
        {(p.x / 790 + 1) / 2, (p.y + 660) / (660 - FLOOR)},
        {(p.z / WHEEL_RADIUS + 1) / 2, (p.y / WHEEL_RADIUS + 1) / 2},
        {across, (p.z + 150) / 300},
    };
    face->u[corner] = (int)lround(fmin(1, fmax(0, places[face->material][0])) *
                                  (looks[face->material].width - 1));
    face->v[corner] = (int)lround(fmin(1, fmax(0, places[face->material][1])) *
                                  (looks[face->material].height - 1));
}

/* Every part is convex about `centre`, which tells which way a face must turn. */
static void add_face(struct mesh_design *mesh, struct point centre, struct face_design face)
{
    const struct point n = face_normal(mesh, &face);
    const struct point p = mesh->points[face.index[0]];
    if (n.x * (p.x - centre.x) + n.y * (p.y - centre.y) + n.z * (p.z - centre.z) < 0) {
        const int second = face.index[1];
        face.index[1] = face.index[2];
        face.index[2] = second;
    }
    for (int i = 0; face.material >= 0 && i < face.corners; i++)
        project(&face, i, mesh->points[face.index[i]]);
    mesh->faces[mesh->face_count++] = face;
}

/* Faces for eight points whose numbers have x, y and z as their bits. */
static void add_box(struct mesh_design *mesh, int first, struct point centre, int flat_look)
{
    static const int sides[6][4] = {{0, 1, 4, 5}, {2, 3, 6, 7}, {0, 1, 2, 3},
                                    {4, 5, 6, 7}, {0, 2, 4, 6}, {1, 3, 5, 7}};
    for (size_t i = 0; i < LENGTH_OF(sides); i++) {
        struct face_design face = {.corners = 4, .material = i < 2 ? flat_look : LOOK_BLACK};
        for (size_t k = 0; k < 4; k++)
            face.index[k] = first + sides[i][k];
        add_face(mesh, centre, face);
    }
}

static int compare_front_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* The z of each cross-section: the stations, and enough more to round the arches. */
static int list_sections(double places[MOST_SECTIONS])
{
    static const int from_axle[] = {-ARCH_RADIUS, -360, -280, -150, 0, 150, 280, 360, ARCH_RADIUS};
    size_t count = 0;
    for (size_t i = 0; i < LENGTH_OF(stations); i++)
        places[count++] = stations[i].z;
    for (size_t i = 0; i < LENGTH_OF(from_axle); i++) {
        places[count++] = AXLE + from_axle[i];
        places[count++] = -AXLE + from_axle[i];
    }
    qsort(places, count, sizeof *places, compare_front_first);
    return (int)count;
}

static const struct mesh_design *make_hull(void)
{
    static const int sides[SECTION_POINTS] = {LEFT, LEFT, TOP, RIGHT, RIGHT, LOOK_BLACK};
    const struct point centre = {0, -500, 0};
    double places[MOST_SECTIONS] = {0};
    const int count = list_sections(places);
    const int chassis = count * SECTION_POINTS;
    struct mesh_design *mesh = mesh_new(chassis + BOX_CORNERS, chassis + BOX_CORNERS);
    for (int i = 0; i < chassis; i++) {
        const struct station at = station_at(places[i / SECTION_POINTS]);
        const int side = i % SECTION_POINTS < 3 ? -1 : 1;
        const int level = side < 0 ? i % SECTION_POINTS : 5 - i % SECTION_POINTS;
        const double heights[] = {sill_at(at.z), at.belt, at.roof};
        mesh->points[i] =
            (struct point){round(side * at.width * (level == 2 ? 0.74 : 1)), -heights[level], at.z};
    }
    for (int i = 0; i < chassis - SECTION_POINTS; i++) {
        const int next = i - i % SECTION_POINTS + (i + 1) % SECTION_POINTS;
        const int look = sides[i % SECTION_POINTS];
        const bool is_in_arch = mesh->points[i].y + mesh->points[i + SECTION_POINTS].y < -2 * FLOOR;
        if (look != LOOK_BLACK || !is_in_arch)
            add_face(mesh, centre,
                     (struct face_design){4,
                                          {i, next, i + SECTION_POINTS, next + SECTION_POINTS},
                                          .material = look});
    }
    /* The chassis, so that one cannot see through the arches. */
    for (int i = 0; i < BOX_CORNERS; i++)
        mesh->points[chassis + i] =
            (struct point){i & 1 ? 560 : -560, i & 2 ? -FLOOR - 10 : -740, i & 4 ? 1660 : -1660};
    add_box(mesh, chassis, centre, LOOK_BLACK);
    for (int i = 0; i < 4; i++) {
        const int first = i / 2 * (count - 1) * SECTION_POINTS;
        add_face(mesh, centre,
                 (struct face_design){
                     4,
                     {first + i % 2, first + 5 - i % 2, first + 1 + i % 2, first + 4 - i % 2},
                     .material = i < 2 ? FRONT : BACK});
    }
    return mesh;
}

static const struct mesh_design *make_wheel(void)
{
    const struct point centre = {0};
    struct mesh_design *mesh = mesh_new(2 * SPOKES + 2, 3 * SPOKES);
    for (int i = 0; i < 2 * SPOKES + 2; i++) {
        const int spoke = i / 2;
        const double radius = spoke < SPOKES ? WHEEL_RADIUS : 0;
        mesh->points[i] =
            (struct point){i % 2 ? 130 : -130, round(radius * cos(2 * M_PI * spoke / SPOKES)),
                           round(radius * sin(2 * M_PI * spoke / SPOKES))};
    }
    for (int i = 0; i < 2 * SPOKES; i++) {
        const int next = (i + 2) % (2 * SPOKES);
        add_face(mesh, centre,
                 (struct face_design){3, {2 * SPOKES + i % 2, i, next}, .material = WHEEL});
        if (i % 2 == 0)
            add_face(mesh, centre,
                     (struct face_design){4, {i, i + 1, next, next + 1}, .material = LOOK_BLACK});
    }
    return mesh;
}

static const struct mesh_design *make_wing(void)
{
    struct mesh_design *mesh = mesh_new(BOX_CORNERS, 6);
    for (int i = 0; i < BOX_CORNERS; i++)
        mesh->points[i] = (struct point){
            i & 1 ? 660 : -660, (i & 2 ? 22 : -22) + (i & 4 ? 30 : -30), i & 4 ? 150 : -150};
    add_box(mesh, 0, (struct point){0}, WING);
    return mesh;
}

struct design design_demo_car(enum model_kind kind, int livery)
{
    struct design design = {.kind = kind, .art = paint_car(livery), .body_count = 1};
    const struct mesh_design *wheel = make_wheel();
    design.parts[design.part_count++] = place_at(make_hull(), (struct point){0});
    design.parts[design.part_count++] = place_at(make_wing(), (struct point){0, -1415, -1420});
    for (int i = 0; i < 4; i++)
        design.parts[design.part_count++] = place_at(
            wheel, (struct point){i % 2 ? 790 : -790, -WHEEL_RADIUS, i < 2 ? AXLE : -AXLE});
    return design;
}
