/* Seeded cars for the property tests and the benchmark. */
#include "writer/designer.h"

#include <math.h>

enum { BODY_PIECES = 3, BODY_HALF_LENGTH = 2000 };

static struct mesh_design *bake_to_whole_units(const struct placed_mesh *placed)
{
    struct mesh_design *mesh = mesh_baked(placed);
    for (struct point *p = mesh->points; p < mesh->points + mesh->point_count; p++)
        *p = (struct point){round(p->x), round(p->y), round(p->z)};
    return mesh;
}

/* One slice of the body's length, with its own copies of the points on the seams. */
static struct mesh_design *cut_piece(const struct mesh_design *body, int piece)
{
    struct mesh_design *mesh = mesh_new(body->point_count, body->face_count);
    int *copies = NEW(int, body->point_count); /* the new index, plus one */
    mesh->point_count = 0;
    for (int i = piece * body->face_count / BODY_PIECES;
         i < (piece + 1) * body->face_count / BODY_PIECES; i++) {
        struct face_design *face = &mesh->faces[mesh->face_count++];
        *face = body->faces[i];
        for (int *index = face->index; index < face->index + face->corners; index++) {
            if (!copies[*index]) {
                mesh->points[mesh->point_count] = body->points[*index];
                copies[*index] = ++mesh->point_count;
            }
            *index = copies[*index] - 1;
        }
    }
    return mesh;
}

/* Each piece has axes of its own, so that the seams close only under the right matrices. */
static void add_cut_body(struct designer *designer, const struct mesh_design *body)
{
    struct design *design = &designer->design;
    for (int i = 0; i < BODY_PIECES; i++) {
        const struct point centre = {0, -rng_range(designer->rng, 500, 900), (i - 1) * 1300};
        const double turn = i == 1 ? 0 : rng_range(designer->rng, 10, 30) / 50.0;
        const struct placed_mesh centred =
            place_at(cut_piece(body, i), (struct point){0, -centre.y, -centre.z});
        struct placed_mesh turned_back = place_at(mesh_baked(&centred), (struct point){0});
        turned_back.turn = -turn;
        design->parts[i] = place_at(bake_to_whole_units(&turned_back), centre);
        design->parts[i].turn = turn;
    }
    design->part_count = BODY_PIECES;
}

void designer_add_car(struct designer *designer, int detail)
{
    struct design *design = &designer->design;
    struct rng *rng = designer->rng;
    const int count = detail ? 14 : rng_range(rng, 5, 9);
    const struct mesh_design *body =
        designer_barrel(designer, (struct point){900, 450, BODY_HALF_LENGTH},
                        detail ? 16 : rng_range(rng, 6, 9), detail ? 15 : 8, 750);
    if (design->rough & ROUGH_CUT_BODY)
        add_cut_body(designer, body);
    else
        design->parts[design->part_count++] = place_at(body, (struct point){0});
    design->body_count = design->part_count;
    for (int i = 1; i < count; i++) {
        const bool is_wheel = i <= 4;
        const bool is_shared = design->rough & ROUGH_SHARED_MESHES && is_wheel && i > 1;
        const struct mesh_design *mesh =
            is_shared ? design->parts[design->body_count].mesh
                      : designer_barrel(designer, (struct point){300, 300, 150}, detail ? 8 : 3,
                                        detail ? 13 : 6, 0);
        const struct point shift =
            is_wheel ? (struct point){i % 2 ? 850 : -850, -300, i > 2 ? 1300 : -1300}
                     : (struct point){rng_range(rng, -500, 500), rng_range(rng, -1300, -900),
                                      350 * i - 2600};
        design->parts[design->part_count] = place_at(mesh, shift);
        designer_vary_matrix(designer, &design->parts[design->part_count++]);
    }
    for (int i = 0; design->rough & ROUGH_IDENTITY && i < design->part_count; i++)
        design->parts[i] = place_at(bake_to_whole_units(&design->parts[i]), (struct point){0});
}

struct design design_lesser_car(const struct design *car, struct rng *rng, int page_count,
                                int detail)
{
    struct designer designer = {{.kind = PC_CAR, .art = NEW(struct art, 1)}, rng, 0, 0};
    *designer.design.art = *car->art;
    designer.design.art->material_count =
        car->art->material_count / car->art->page_count * page_count;
    designer.design.art->page_count = page_count;
    designer_add_car(&designer, detail);
    return designer.design;
}

struct design design_shadow(const struct design *car)
{
    enum { ROWS = 3, HALF_WIDTH = 950 };
    struct design design = {.kind = car->kind,
                            .rough = car->rough,
                            .art = car->art,
                            .part_count = 1,
                            .body_count = 1,
                            .level = 2};
    struct mesh_design *mesh = mesh_new(2 * ROWS, ROWS - 1);
    for (int i = 0; i < mesh->point_count; i++) {
        const int row = i / 2;
        mesh->points[i] =
            (struct point){i % 2 ? HALF_WIDTH : -HALF_WIDTH, 0, (row - 1) * BODY_HALF_LENGTH};
    }
    mesh_add_grid(mesh, ROWS, 2, 0);
    for (int i = 0; i < mesh->face_count; i++)
        face_fill(&mesh->faces[i], car->art, 0);
    design.parts[0] = place_at(mesh, (struct point){0});
    return design;
}
