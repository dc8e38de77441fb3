/* Seeded cars and tracks for the property tests and the benchmark. */
#include "writer/design.h"

#include <math.h>
#include <string.h>

enum { SLOT_WIDTH = 64, SLOT_HEIGHT = 32, SLOTS_ACROSS = 4, SLOTS = 24, OVERLAY_TOP = 200 };
/* Retail PC cars have 3.9 descriptors a mesh: three pages, and the black faces. */
enum { DETAILED_MATERIALS_A_PAGE = 12, DETAILED_CHOICE = 3 * DETAILED_MATERIALS_A_PAGE };

struct designer {
    struct design design;
    struct rng *rng;
    int first_material, material_choice; /* what the current mesh draws from, if not from all */
};

static void add_materials(struct art *art, enum model_kind kind, struct rng *rng, unsigned rough,
                          int a_page)
{
    const bool skips_edges = rough & ROUGH_UNUSED_EDGES && !is_car(kind) && !is_pc(kind);
    for (int page = skips_edges; page < art->page_count; page++) {
        int slots[SLOTS];
        for (int i = 0; i < SLOTS; i++)
            slots[i] = i;
        rng_shuffle(rng, slots, SLOTS);
        for (int i = 0; i < a_page; i++) {
            struct material_design *material = &art->materials[art->material_count];
            *material = (struct material_design){slots[i] % SLOTS_ACROSS * SLOT_WIDTH,
                                                 slots[i] / SLOTS_ACROSS * SLOT_HEIGHT,
                                                 8 * rng_range(rng, 3, 8),
                                                 8 * rng_range(rng, 2, 4),
                                                 page,
                                                 0};
            if (rough & ROUGH_SHARED_RECTANGLES && !is_pc(kind) && i % 3 == 2)
                *material = material[-1];
            else if (rough & ROUGH_WRAPPING && kind == VR2_TRACK && i == 0)
                *material = (struct material_design){232, 236, 48, 32, page, 0};
            material->palette = art->material_count++ * 7 % (art->palette_count - 4 * skips_edges);
        }
        for (int y = 0; y < SIDE; y += 2)
            for (int x = 0; x < SIDE; x += 2)
                for (int i = 0, index = rng_range(rng, 0, 15); i < 4; i++)
                    art->pages[page][y + i / 2][x + i % 2] = (uint8_t)index;
    }
    if (skips_edges)
        memset(art->palettes[art->palette_count - 4], 0, 4 * sizeof art->palettes[0]);
}

struct art *art_random(enum model_kind kind, struct rng *rng, unsigned rough, int detail)
{
    const int psx_pages = is_car(kind) ? 1 : detail ? 8 : 4;
    struct art *art = art_new(!is_pc(kind)                 ? psx_pages
                              : kind == PC_TRACK && detail ? MOST_PAGES
                                                           : 4);
    const bool has_layers = rough & ROUGH_TWO_LAYERS && kind == VR2_CAR;
    art->palette_count = is_car(kind) ? 12 : 20;
    for (int i = 0; i < art->palette_count; i++)
        for (int k = i % 2 && !has_layers ? 0 : 1; k < 16; k++)
            art->palettes[i][k] =
                (uint16_t)rng_range(rng, 1, has_layers || i % 3 ? 0x7FFF : 0xFFFF);
    add_materials(art, kind, rng, rough, is_pc(kind) && !detail ? 4 : DETAILED_MATERIALS_A_PAGE);
    if (has_layers) {
        art->upper_layer = NEW(page_indices, 1);
        for (int i = 0; i < SIDE * SIDE / 3; i++)
            art->upper_layer[0][rng_range(rng, 0, SIDE - 1)][rng_range(rng, 0, SIDE - 1)] =
                (uint8_t)rng_range(rng, 1, 15);
    }
    return art;
}

/* Any of the eight ways to lay a rectangle, or a part of one, on the face. */
static void paint(struct designer *designer, struct face_design *face)
{
    const struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    const int count = design->art->material_count;
    face->material =
        (designer->first_material +
         rng_range(rng, 0, (designer->material_choice ? designer->material_choice : count) - 1)) %
        count;
    const struct material_design *look = &design->art->materials[face->material];
    int us[2] = {0, look->width - 1};
    int vs[2] = {0, look->height - 1};
    if (design->rough & ROUGH_SMALL_UVS) {
        us[0] = rng_range(rng, 0, look->width - 9);
        us[1] = rng_range(rng, us[0] + 6, look->width - 1);
        vs[0] = rng_range(rng, 0, look->height - 9);
        vs[1] = rng_range(rng, vs[0] + 6, look->height - 1);
    }
    if (design->rough & ROUGH_WRAPPING && design->kind == VR2_TRACK && look->x >= 8 &&
        look->x < 200 && rng_chance(rng, 8))
        us[0] = -6;
    const int way = rng_range(rng, 0, 7);
    for (int i = 0; i < 4; i++) {
        const int corner = (way & 4 ? i / 2 + i % 2 * 2 : i) ^ (way & 3);
        face->u[i] = us[corner % 2];
        face->v[i] = vs[corner / 2];
    }
}

static void choose_look(struct designer *designer, struct face_design *face)
{
    const struct design *design = &designer->design;
    const int lot = rng_range(designer->rng, 0, 99);
    paint(designer, face);
    if (lot < 12 && face->corners == 4 && (is_car(design->kind) || design->kind == PC_TRACK)) {
        face->material = LOOK_BLACK;
    } else if (lot >= 88 && is_car(design->kind) && !is_pc(design->kind)) {
        const struct material_design *look = &design->art->materials[face->material];
        const bool is_inside = design->kind == NFS5_CAR && design->rough & ROUGH_OVERLAY_INSIDE;
        for (int i = 0; i < 4; i++) {
            face->u[i] += look->x;
            face->v[i] += is_inside ? look->y : OVERLAY_TOP;
        }
        face->material = design->kind == NFS5_CAR && lot >= 94 ? LOOK_BAKED : LOOK_OVERLAY;
    }
}

/* Turns a grid's quads into a mix of quads and triangles, each with a look. */
static const struct mesh_design *finish_mesh(struct designer *designer,
                                             const struct mesh_design *grid)
{
    const unsigned rough = designer->design.rough;
    designer->first_material =
        designer->material_choice
            ? rng_range(designer->rng, 0, MOST_PAGES - 1) * DETAILED_MATERIALS_A_PAGE
            : 0;
    const bool is_loose = rough & ROUGH_LOOSE_FACES && !is_car(designer->design.kind);
    struct mesh_design *mesh =
        mesh_new(grid->point_count + 6 * grid->face_count, 3 * grid->face_count);
    mesh->point_count = is_loose ? 0 : grid->point_count;
    memcpy(mesh->points, grid->points, sizeof *grid->points * (size_t)grid->point_count);
    for (int i = 0; i < grid->face_count; i++) {
        const int *at = grid->faces[i].index;
        const struct face_design halves[] = {{.corners = 3, .index = {at[0], at[1], at[2]}},
                                             {.corners = 3, .index = {at[2], at[1], at[3]}}};
        const bool is_split = rng_chance(designer->rng, 35);
        for (int half = 0; half <= is_split; half++) {
            struct face_design *face = &mesh->faces[mesh->face_count++];
            *face = is_split ? halves[half] : grid->faces[i];
            for (int k = 0; is_loose && k < face->corners; k++) {
                mesh->points[mesh->point_count] = grid->points[face->index[k]];
                face->index[k] = mesh->point_count++;
            }
            if (rough & ROUGH_DEGENERATE && rng_chance(designer->rng, 8))
                face->index[face->corners - 1] = face->index[face->corners - 2];
            choose_look(designer, face);
        }
    }
    return mesh;
}

/* A barrel along z, open at both ends and along one seam. */
static const struct mesh_design *make_barrel(struct designer *designer, struct point radius,
                                             int rows, int columns, double lift)
{
    struct mesh_design *grid = mesh_new(rows * columns, rows * columns);
    for (int i = 0; i < rows * columns; i++) {
        const int row = i / columns;
        const double along = 2.0 * row / (rows - 1) - 1;
        const double angle = 2 * M_PI * (i % columns) / columns;
        const double girth = 1 - 0.4 * along * along;
        grid->points[i] =
            (struct point){round(radius.x * girth * cos(angle)) + rng_range(designer->rng, -4, 4),
                           round(radius.y * girth * sin(angle)) - lift,
                           round(radius.z * along) + rng_range(designer->rng, -4, 4)};
    }
    mesh_add_grid(grid, rows, columns, 0);
    return finish_mesh(designer, grid);
}

static void vary_matrix(struct designer *designer, struct placed_mesh *placed)
{
    placed->turn = rng_chance(designer->rng, 50) ? rng_range(designer->rng, -30, 30) / 50.0 : 0;
    if (designer->design.rough & ROUGH_SCALED)
        placed->scale = (struct point){rng_chance(designer->rng, 30) ? -1 : 1,
                                       rng_range(designer->rng, 7, 12) / 10.0,
                                       rng_range(designer->rng, 7, 12) / 10.0};
}

static void design_car(struct designer *designer, int detail)
{
    struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    const int count = detail ? 14 : rng_range(rng, 5, 9);
    const struct mesh_design *body =
        make_barrel(designer, (struct point){900, 450, 2000}, detail ? 16 : rng_range(rng, 6, 9),
                    detail ? 15 : 8, 750);
    design->parts[design->part_count++] = place_at(body, (struct point){0, 0, 0});
    for (int i = 1; i < count; i++) {
        const bool is_wheel = i <= 4;
        const bool is_shared = design->rough & ROUGH_SHARED_MESHES && is_wheel && i > 1;
        const struct mesh_design *mesh = is_shared
                                             ? design->parts[1].mesh
                                             : make_barrel(designer, (struct point){300, 300, 150},
                                                           detail ? 8 : 3, detail ? 13 : 6, 0);
        const struct point shift =
            is_wheel ? (struct point){i % 2 ? 850 : -850, -300, i > 2 ? 1300 : -1300}
                     : (struct point){rng_range(rng, -500, 500), rng_range(rng, -1300, -900),
                                      350 * i - 2600};
        design->parts[design->part_count] = place_at(mesh, shift);
        vary_matrix(designer, &design->parts[design->part_count++]);
    }
}

static const struct mesh_design *make_hillside(struct designer *designer,
                                               const struct chunk_design *chunk, int number,
                                               int part, int detail)
{
    const int rows = rng_range(designer->rng, 3 + 2 * detail, 4 + 4 * detail);
    const int columns = rng_range(designer->rng, 3 + 2 * detail, 4 + 2 * detail);
    const int band = part / 2;
    struct mesh_design *grid = mesh_new(rows * columns, rows * columns);
    for (int i = 0; i < rows * columns; i++) {
        const int row = i / columns;
        const double aside = (part % 2 ? 500 + 450 * band : -900 - 450 * band) +
                             400.0 * (i % columns) / (columns - 1);
        grid->points[i] =
            course_point(chunk, number * 2000 + 100 + 1800.0 * row / (rows - 1), aside);
        grid->points[i].y -= rng_range(designer->rng, 0, 70);
    }
    mesh_add_grid(grid, rows, columns, 0);
    return finish_mesh(designer, grid);
}

static struct point stand_beside(struct rng *rng, const struct chunk_design *chunk, int number)
{
    const double distance = number * 2000 + rng_range(rng, 100, 1900);
    return course_point(chunk, distance, rng_range(rng, -700, 700));
}

static void add_instances(struct designer *designer, struct chunk_design *chunk, int number,
                          const struct mesh_design *const library[2], int detail)
{
    struct rng *rng = designer->rng;
    chunk->prop_count = detail ? 4 : rng_range(rng, 1, 3);
    chunk->sprite_count = detail ? 9 : rng_range(rng, 2, 4);
    chunk->runtime_sprite_count = detail ? 6 : rng_range(rng, 1, 2);
    for (int i = 0; i < chunk->prop_count; i++) {
        chunk->props[i] = place_at(library[i % 2], stand_beside(rng, chunk, number));
        vary_matrix(designer, &chunk->props[i]);
    }
    for (int i = 0; i < chunk->sprite_count + chunk->runtime_sprite_count; i++) {
        struct sprite_design *sprite = i < chunk->sprite_count
                                           ? &chunk->sprites[i]
                                           : &chunk->runtime_sprites[i - chunk->sprite_count];
        *sprite =
            (struct sprite_design){.look.corners = 4, .foot = stand_beside(rng, chunk, number)};
        sprite->width = 20 * rng_range(rng, 8, 20);
        sprite->height = 20 * rng_range(rng, 15, 30);
        sprite->angle = rng_range(rng, 0, 4095);
        paint(designer, &sprite->look);
    }
}

static void design_track(struct designer *designer, int detail)
{
    struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    const bool is_twin = design->kind == VR2_TRACK && !detail && rng_chance(rng, 25);
    const struct mesh_design *library[2];
    for (int i = 0; i < 2; i++)
        library[i] = make_barrel(designer, (struct point){60 + 20 * i, 90, 70}, 2, 4, 90);
    design->chunk_count = detail ? 80 : rng_range(rng, 4, 7);
    design->chunks = NEW(struct chunk_design, design->chunk_count);
    for (int number = 0; number < design->chunk_count; number++) {
        struct chunk_design *chunk = &design->chunks[number];
        chunk->rows = detail ? 13 : rng_range(rng, 4, 7);
        chunk->twin = is_twin || (design->kind == NFS5_TRACK && number == 2);
        chunk->columns = is_twin ? 6 : design->kind == NFS5_TRACK && !detail ? 8 : 9;
        chunk->split = design->kind == NFS5_TRACK ? rng_range(rng, 2, 5) : 4;
        chunk->reversed = rng_chance(rng, 50);
        chunk_lay_road(chunk, number, 110);
        for (int i = 0; i < chunk->road.face_count; i++)
            paint(designer, &chunk->road.faces[i]);
        chunk->scenery_count = detail ? 5 : rng_range(rng, 2, 5);
        for (int i = 0; i < chunk->scenery_count; i++) {
            const bool is_shared = design->rough & ROUGH_SHARED_MESHES && number && i == 1;
            chunk->scenery[i] = is_shared ? design->chunks[0].scenery[1]
                                          : make_hillside(designer, chunk, number, i, detail);
        }
        if (design->kind == NFS5_TRACK)
            add_instances(designer, chunk, number, library, detail);
    }
}

struct design design_random(enum model_kind kind, struct rng *rng, unsigned rough, int detail)
{
    struct designer designer = {
        {.kind = kind, .rough = rough, .art = art_random(kind, rng, rough, detail)},
        rng,
        0,
        detail ? DETAILED_CHOICE : 0};
    if (is_car(kind))
        design_car(&designer, detail);
    else
        design_track(&designer, detail);
    return designer.design;
}

struct design design_lesser_car(const struct design *car, struct rng *rng, int page_count,
                                int detail)
{
    struct designer designer = {{.kind = PC_CAR, .art = NEW(struct art, 1)}, rng, 0, 0};
    *designer.design.art = *car->art;
    designer.design.art->material_count =
        car->art->material_count / car->art->page_count * page_count;
    designer.design.art->page_count = page_count;
    design_car(&designer, detail);
    return designer.design;
}
