/* Seeded tracks for the property tests and the benchmark. */
#include "writer/designer.h"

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
    return designer_finish(designer, grid);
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
        designer_vary_matrix(designer, &chunk->props[i]);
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
        designer_paint(designer, &sprite->look);
    }
}

/* Three materials of one page, and one of the next. */
static void choose_road_materials(struct designer *designer)
{
    struct design *design = &designer->design;
    const int a_page = design->art->material_count / design->art->page_count;
    const int first = a_page * rng_range(designer->rng, 0, design->art->page_count - 2);
    for (int i = 0; i < SHORT_ROAD_MAP; i++)
        design->road_materials[i] = first + (i + 1 < SHORT_ROAD_MAP ? i : a_page);
    design->road_material_count = SHORT_ROAD_MAP;
    rng_shuffle(designer->rng, design->road_materials, SHORT_ROAD_MAP);
}

static void add_road(struct designer *designer, int number, bool is_twin_stage, int detail)
{
    const struct design *design = &designer->design;
    struct chunk_design *chunk = &design->chunks[number];
    struct rng *rng = designer->rng;
    const bool is_nfs5 = design->kind == NFS5_TRACK;
    const bool has_other_width = design->kind == VR2_TRACK && design->rough & ROUGH_OTHER_WIDTHS;
    chunk->rows = detail ? 13 : rng_range(rng, 4, 7);
    chunk->twin = is_twin_stage || (is_nfs5 && number == 2);
    chunk->columns = is_twin_stage ? 6 : has_other_width || (is_nfs5 && !detail) ? 8 : 9;
    chunk->split = is_nfs5 || has_other_width ? rng_range(rng, 2, 5) : 4;
    if (is_nfs5 && chunk->twin)
        chunk->split = rng_chance(rng, 50) ? 0 : chunk->columns - 1;
    chunk->reversed = rng_chance(rng, 50);
    chunk_lay_road(chunk, number, 110);
    for (int i = 0; i < chunk->road.face_count; i++) {
        if (design->road_material_count)
            designer_paint_with(designer, &chunk->road.faces[i],
                                design->road_materials[rng_range(rng, 0, SHORT_ROAD_MAP - 1)]);
        else
            designer_paint(designer, &chunk->road.faces[i]);
    }
}

void designer_add_track(struct designer *designer, int detail)
{
    struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    const bool is_twin = design->kind == VR2_TRACK && !detail && rng_chance(rng, 25);
    const struct mesh_design *library[2];
    for (int i = 0; i < 2; i++)
        library[i] = designer_barrel(designer, (struct point){60 + 20 * i, 90, 70}, 2, 4, 90);
    design->chunk_count = detail ? 80 : rng_range(rng, 4, 7);
    design->chunks = NEW(struct chunk_design, design->chunk_count);
    if (design->kind == PC_TRACK && design->rough & ROUGH_SHORT_ROAD_MAP)
        choose_road_materials(designer);
    for (int number = 0; number < design->chunk_count; number++) {
        struct chunk_design *chunk = &design->chunks[number];
        add_road(designer, number, is_twin, detail);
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

struct design design_coarse_track(const struct design *track, struct rng *rng)
{
    struct art *art = NEW(struct art, 1);
    struct designer designer = {
        {.kind = track->kind, .rough = track->rough, .art = art}, rng, 0, 0};
    *art = *track->art;
    art->unlisted_palettes = 4;
    art->material_count = 0;
    for (int i = 0; i < track->art->material_count; i++) {
        const struct material_design *look = &track->art->materials[i];
        if (look->page > 0 && look->palette >= art->unlisted_palettes)
            art->materials[art->material_count++] = *look;
    }
    designer_add_track(&designer, 0);
    return designer.design;
}
