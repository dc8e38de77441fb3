/* The demo's stage: a tarmac road with kerbs, between grass banks and fir trees. */
#include "writer/design.h"

#include <math.h>

enum { TARMAC, CENTRE_LINE, KERB, GRASS, ROCK, DARK_FIR, LIGHT_FIR, FIR_SPRITE, LOOKS };
enum { CHUNKS = 6, CHUNK_LENGTH = 2000, LANE = 90, TREES = 5, TREE_SIDES = 6 };

static int paint_look(int look, int x, int y, struct rng *rng)
{
    enum { MARKING = 15, SECOND_MARKING = 14 };
    if ((look == CENTRE_LINE && x < 8 && y < 20) || (look == KERB && y < 12))
        return MARKING;
    if (look == KERB)
        return SECOND_MARKING;
    if (look == FIR_SPRITE && fabs(x - 15.5) > y / 4.0)
        return 0;
    return rng_range(rng, 1, 6);
}

static struct art *paint_stage(struct rng *rng)
{
    static const int sizes[LOOKS][2] = {{32, 32}, {40, 32}, {16, 24}, {64, 64},
                                        {56, 48}, {24, 40}, {32, 24}, {32, 64}};
    static const int tints[LOOKS][3] = {{76, 76, 84},   {76, 76, 84}, {0},          {72, 128, 48},
                                        {128, 116, 96}, {16, 64, 32}, {32, 88, 36}, {20, 76, 36}};
    struct art *art = art_new(1);
    art->palette_count = art->material_count = LOOKS;
    for (int look = 0; look < LOOKS; look++) {
        const struct material_design place = {
            look % 4 * 64, look / 4 * 64, sizes[look][0], sizes[look][1], 0, look};
        art->materials[look] = place;
        for (int i = 1; i < 14; i++)
            art->palettes[look][i] =
                art_word(tints[look][0] + 4 * i, tints[look][1] + 4 * i, tints[look][2] + 4 * i);
        art->palettes[look][14] = art_word(208, 32, 32);
        art->palettes[look][15] = art_word(240, 240, 240);
        for (int i = 0; i < place.width * place.height; i++)
            art->pages[0][place.y + i / place.width][place.x + i % place.width] =
                (uint8_t)paint_look(look, i % place.width, i / place.width, rng);
    }
    return art;
}

/* Turned at random, so that the ground does not look tiled. */
static void fill_turned(struct face_design *face, const struct art *art, int material,
                        struct rng *rng)
{
    const int turn = rng_range(rng, 0, 3);
    face_fill(face, art, material);
    const struct face_design plain = *face;
    for (int i = 0; i < 4; i++) {
        face->u[i] = plain.u[i ^ turn];
        face->v[i] = plain.v[i ^ turn];
    }
}

static struct point ground_at(const struct chunk_design *chunk, double distance, double aside)
{
    struct point point = course_point(chunk, distance, aside);
    const double away = fabs(aside) - 4 * LANE;
    point.y -= round(away * (0.2 + 0.15 * sin(distance / 700 + aside / 300)));
    return point;
}

static const struct mesh_design *make_bank(const struct art *art, const struct chunk_design *chunk,
                                           int number, int side, struct rng *rng)
{
    enum { COLUMNS = 5, STEP = 300 };
    struct mesh_design *mesh = mesh_new(chunk->rows * COLUMNS, chunk->rows * COLUMNS);
    for (int i = 0; i < mesh->point_count; i++) {
        const int row = i / COLUMNS;
        const double aside =
            (side ? 4 * LANE : -4 * LANE - (COLUMNS - 1) * STEP) + i % COLUMNS * STEP;
        mesh->points[i] =
            ground_at(chunk, (number + (double)row / (chunk->rows - 1)) * CHUNK_LENGTH, aside);
    }
    mesh_add_grid(mesh, chunk->rows, COLUMNS, GRASS);
    for (int i = 0; i < mesh->face_count; i++)
        fill_turned(&mesh->faces[i], art,
                    i % (COLUMNS - 1) == side * (COLUMNS - 2) && rng_chance(rng, 60) ? ROCK : GRASS,
                    rng);
    return mesh;
}

static struct point spot_beside_road(const struct chunk_design *chunk, int number, struct rng *rng)
{
    const double distance = number * CHUNK_LENGTH + rng_range(rng, 100, CHUNK_LENGTH - 100);
    const double aside = rng_range(rng, 650, 1300);
    return ground_at(chunk, distance, rng_chance(rng, 50) ? aside : -aside);
}

static const struct mesh_design *make_firs(const struct art *art, const struct chunk_design *chunk,
                                           int number, struct rng *rng)
{
    struct mesh_design *mesh = mesh_new(TREES * (TREE_SIDES + 1), TREES * TREE_SIDES);
    for (int tip = 0; tip < mesh->point_count; tip += TREE_SIDES + 1) {
        const struct point foot = spot_beside_road(chunk, number, rng);
        mesh->points[tip] = (struct point){foot.x, foot.y - rng_range(rng, 500, 800), foot.z};
        for (int i = 0; i < TREE_SIDES; i++) {
            struct face_design *face = &mesh->faces[mesh->face_count++];
            const double angle = 2 * M_PI * i / TREE_SIDES;
            mesh->points[tip + 1 + i] = (struct point){
                foot.x + round(170 * cos(angle)), foot.y + 30, foot.z + round(170 * sin(angle))};
            *face = (struct face_design){
                .corners = 3, .index = {tip, tip + 1 + (i + 1) % TREE_SIDES, tip + 1 + i}};
            fill_turned(face, art, i % 2 ? DARK_FIR : LIGHT_FIR, rng);
        }
    }
    return mesh;
}

struct design design_demo_stage(enum model_kind kind)
{
    struct rng rng = {2};
    struct design design = {.kind = kind,
                            .art = paint_stage(&rng),
                            .chunks = NEW(struct chunk_design, CHUNKS),
                            .chunk_count = CHUNKS};
    for (int number = 0; number < CHUNKS; number++) {
        struct chunk_design *chunk = &design.chunks[number];
        *chunk = (struct chunk_design){.rows = 9, .columns = 9, .split = 4, .reversed = number % 2};
        chunk_lay_road(chunk, number, LANE);
        for (int i = 0; i < chunk->road.face_count; i++)
            face_fill(&chunk->road.faces[i], design.art,
                      i % 8 == 0 || i % 8 == 7 ? KERB
                      : i % 8 == 4             ? CENTRE_LINE
                                               : TARMAC);
        for (int side = 0; side < 2; side++)
            chunk->scenery[chunk->scenery_count++] =
                make_bank(design.art, chunk, number, side, &rng);
        chunk->scenery[chunk->scenery_count++] = make_firs(design.art, chunk, number, &rng);
        for (; kind == NFS5_TRACK && chunk->sprite_count < TREES; chunk->sprite_count++) {
            struct sprite_design *sprite = &chunk->sprites[chunk->sprite_count];
            *sprite = (struct sprite_design){
                .look.corners = 4, .foot = spot_beside_road(chunk, number, &rng), 300, 600, 1024};
            face_fill(&sprite->look, design.art, FIR_SPRITE);
        }
    }
    return design;
}
