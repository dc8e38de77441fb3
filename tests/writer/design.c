/* What all designs share: meshes, the course, placing, and the colour of a texel. */
#include "writer/design.h"

#include <math.h>

struct art *art_new(int page_count)
{
    struct art *art = NEW(struct art, 1);
    art->pages = NEW(page_indices, page_count);
    art->page_count = page_count;
    art->base = (struct video_place){5, 256, 410};
    return art;
}

uint16_t art_word(int red, int green, int blue)
{
    return (uint16_t)(red >> 3 | green >> 3 << 5 | blue >> 3 << 10);
}

struct mesh_design *mesh_new(int points, int faces)
{
    struct mesh_design *mesh = NEW(struct mesh_design, 1);
    *mesh =
        (struct mesh_design){NEW(struct point, points), NEW(struct face_design, faces), points, 0};
    return mesh;
}

void mesh_add_grid(struct mesh_design *mesh, int rows, int columns, int material)
{
    for (int row = 0; row + 1 < rows; row++) {
        for (int column = 0; column + 1 < columns; column++) {
            const int first = row * columns + column;
            mesh->faces[mesh->face_count++] = (struct face_design){
                4, {first, first + 1, first + columns, first + columns + 1}, .material = material};
        }
    }
}

struct point face_normal(const struct mesh_design *mesh, const struct face_design *face)
{
    const struct point a = mesh->points[face->index[0]];
    const struct point b = mesh->points[face->index[1]];
    const struct point c = mesh->points[face->index[2]];
    return (struct point){(b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
                          (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z),
                          (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)};
}

void face_fill(struct face_design *face, const struct art *art, int material)
{
    face->material = material;
    for (int i = 0; i < 4; i++) {
        face->u[i] = i % 2 * (art->materials[material].width - 1);
        face->v[i] = i / 2 * (art->materials[material].height - 1);
    }
}

struct placed_mesh place_at(const struct mesh_design *mesh, struct point shift)
{
    return (struct placed_mesh){mesh, 0, {1, 1, 1}, shift, false};
}

struct placed_mesh as_stored(const struct placed_mesh *placed)
{
    return placed->is_loose ? place_at(placed->mesh, (struct point){0}) : *placed;
}

struct mesh_design *mesh_baked(const struct placed_mesh *placed)
{
    struct mesh_design *mesh = mesh_new(placed->mesh->point_count, 0);
    mesh->faces = placed->mesh->faces;
    mesh->face_count = placed->mesh->face_count;
    for (int i = 0; i < mesh->point_count; i++)
        mesh->points[i] = placed_point(placed, i);
    return mesh;
}

struct point course_point(const struct chunk_design *chunk, double distance, double aside)
{
    /* A closed form, so that neighbouring chunks agree exactly where they meet. */
    const double slope = 3000.0 / 2600 * cos(distance / 2600);
    const double length = hypot(1, slope);
    return (struct point){
        round(20000 + distance - aside * slope / length) - chunk->origin.x,
        round(-600 - 250 * sin(distance / 1900)) - chunk->origin.y,
        round(-9000 + 3000 * sin(distance / 2600) + aside / length) - chunk->origin.z,
    };
}

void chunk_lay_road(struct chunk_design *chunk, int number, double across)
{
    enum { CHUNK_LENGTH = 2000 };
    chunk->origin = course_point(chunk, (number + 0.5) * CHUNK_LENGTH, 0);
    chunk->origin.y = 0;
    chunk->road = *mesh_new(chunk->rows * chunk->columns, chunk->rows * chunk->columns);
    for (int row = 0; row < chunk->rows; row++)
        for (int column = 0; column < chunk->columns; column++)
            chunk->road.points[row * chunk->columns + column] =
                course_point(chunk, (number + (double)row / (chunk->rows - 1)) * CHUNK_LENGTH,
                             (column - (chunk->columns - 1) / 2.0) * across);
    mesh_add_grid(&chunk->road, chunk->rows, chunk->columns, 0);
}

void placed_matrix(const struct placed_mesh *placed, int matrix[9])
{
    const double c = cos(placed->turn);
    const double s = sin(placed->turn);
    const struct point by = placed->scale;
    const double values[9] = {c * by.x, 0, s * by.z, 0, by.y, 0, -s * by.x, 0, c * by.z};
    for (int i = 0; i < 9; i++)
        matrix[i] = (int)lround(4096 * values[i]);
}

struct point placed_point(const struct placed_mesh *placed, int index)
{
    int m[9];
    placed_matrix(placed, m);
    const struct point p = placed->mesh->points[index];
    return (struct point){(m[0] * p.x + m[1] * p.y + m[2] * p.z) / 4096 + placed->shift.x,
                          (m[3] * p.x + m[4] * p.y + m[5] * p.z) / 4096 + placed->shift.y,
                          (m[6] * p.x + m[7] * p.y + m[8] * p.z) / 4096 + placed->shift.z};
}

struct point native_point(enum model_kind kind, struct point point)
{
    return is_pc(kind) ? (struct point){-point.x * PC_UNIT, -point.y * PC_UNIT, point.z * PC_UNIT}
                       : point;
}

uint32_t art_texel(const struct design *design, int material, int u, int v)
{
    const struct art *art = design->art;
    const struct material_design *look = &art->materials[material];
    const int x = (look->x + u) & 255;
    const int y = (look->y + v) & 255;
    uint32_t word = art->palettes[look->palette][art->pages[look->page][y][x]];
    /* The upper layer of these designs is either clear or solid. */
    if (art->upper_layer && art->upper_layer[look->page][y][x])
        word = art->palettes[look->palette][art->upper_layer[look->page][y][x]];
    uint32_t colour = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t level = word >> 5 * i & 31;
        colour |= (level * 8 + level / 4) << 8 * i;
    }
    const bool is_half_clear =
        word & 0x8000 && (record_size_of(design->kind) == 16 || design->kind == PC_CAR);
    return colour | (word == 0 ? 0U : is_half_clear ? 128U : 255U) << 24;
}
