/* What the seeded cars and tracks share: looks for faces, and simple shapes. */
#include "writer/designer.h"

#include <math.h>
#include <string.h>

enum { OVERLAY_TOP = 200 };
/* Retail PC cars have 3.9 descriptors a mesh: three pages, and the black faces. */
enum { DETAILED_CHOICE = 3 * DETAILED_MATERIALS_A_PAGE };

void designer_paint_with(struct designer *designer, struct face_design *face, int material)
{
    const struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    face->material = material;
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

void designer_paint(struct designer *designer, struct face_design *face)
{
    const int count = designer->design.art->material_count;
    const int choice = designer->material_choice ? designer->material_choice : count;
    designer_paint_with(designer, face,
                        (designer->first_material + rng_range(designer->rng, 0, choice - 1)) %
                            count);
}

static void choose_look(struct designer *designer, struct face_design *face)
{
    const struct design *design = &designer->design;
    const int lot = rng_range(designer->rng, 0, 99);
    designer_paint(designer, face);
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

const struct mesh_design *designer_finish(struct designer *designer, const struct mesh_design *grid)
{
    const uint64_t rough = designer->design.rough;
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

const struct mesh_design *designer_barrel(struct designer *designer, struct point radius, int rows,
                                          int columns, double lift)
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
    return designer_finish(designer, grid);
}

void designer_vary_matrix(struct designer *designer, struct placed_mesh *placed)
{
    placed->turn = rng_chance(designer->rng, 50) ? rng_range(designer->rng, -30, 30) / 50.0 : 0;
    if (designer->design.rough & ROUGH_SCALED)
        placed->scale = (struct point){rng_chance(designer->rng, 30) ? -1 : 1,
                                       rng_range(designer->rng, 7, 12) / 10.0,
                                       rng_range(designer->rng, 7, 12) / 10.0};
}

struct design design_random(enum model_kind kind, struct rng *rng, uint64_t rough, int detail)
{
    struct designer designer = {
        {.kind = kind, .rough = rough, .art = art_random(kind, rng, rough, detail)},
        rng,
        0,
        detail ? DETAILED_CHOICE : 0};
    if (is_car(kind))
        designer_add_car(&designer, detail);
    else
        designer_add_track(&designer, detail);
    return designer.design;
}
