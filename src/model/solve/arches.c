#include "model/solve/arches.h"

#include "base/limits.h"
#include "model/placement.h"

/* The wheel's radius in cells of the side view, and the most cells along a car. */
enum { RADIUS = 12, MOST_CELLS = 512 };
/* The cells between a tyre and its arch, and the directions in which a rim is sought. */
enum { CLEARANCE = 3, RAYS = 9 };

/* The body from the side: for each cell, how far out it reaches. Row 0 is the lowest. */
struct side_view {
    float *reach;
    int columns, rows;
    float cell, up;
    struct vec3 corner; /* the middle in x, and the low corner of cell 0 in y and z */
    float half_width;
};

static float reach_at(const struct side_view *view, int column, int row)
{
    return column >= 0 && column < view->columns && row >= 0 && row < view->rows
               ? view->reach[row * view->columns + column]
               : 0;
}

static double cross(struct vec3 a, struct vec3 b, float y, float z)
{
    return (double)(b.z - a.z) * (y - a.y) - (double)(b.y - a.y) * (z - a.z);
}

/* The corners have y and z in cells. */
static void draw_triangle(const struct survey *survey, struct side_view *view,
                          const struct vec3 p[3])
{
    const double area = cross(p[0], p[1], p[2].y, p[2].z);
    struct box box = box_empty();
    for (size_t i = 0; i < 3; i++)
        box_include(&box, p[i]);
    if (!(fabs(area) > 0) || !vec3_is_sane(box.low) || !vec3_is_sane(box.high))
        return;
    for (int row = (int)greater(box.low.y, 0); row <= (int)box.high.y && row < view->rows; row++) {
        spend(survey, 1 + (size_t)box_size(box).z);
        for (int column = (int)greater(box.low.z, 0);
             column <= (int)box.high.z && column < view->columns; column++) {
            double x = 0;
            bool is_inside = true;
            for (size_t i = 0; i < 3; i++) {
                const double weight =
                    cross(p[(i + 1) % 3], p[(i + 2) % 3], (float)row + 0.5F, (float)column + 0.5F) /
                    area;
                is_inside &= weight >= 0;
                x += weight * p[i].x;
            }
            float *reach = &view->reach[row * view->columns + column];
            *reach = is_inside ? greater(*reach, (float)fabs(x)) : *reach;
        }
    }
}

/* Many faces that each cover the whole view would take minutes. */
static bool has_steps_left(const struct survey *survey)
{
    return survey->claims->steps <= LIMIT_SOLVER_STEPS;
}

static void draw_mesh(const struct survey *survey, struct side_view *view, size_t mesh)
{
    const struct mesh_set *set = &survey->scenery;
    for (size_t r = set->first_runs[mesh]; r < set->first_runs[mesh + 1]; r++) {
        const struct run *run = &set->runs[r];
        for (size_t i = 0; run->faces && i < run->count && has_steps_left(survey); i++) {
            struct vec3 p[4];
            for (size_t k = 0; k < 4; k++) {
                const struct vec3 from_corner = vec3_sub(
                    transform_point(&survey->car_parts[mesh].transform,
                                    vertex_read(survey, run->pool, run->faces[i].index[k])),
                    view->corner);
                p[k] = (struct vec3){from_corner.x, from_corner.y * view->up / view->cell,
                                     from_corner.z / view->cell};
            }
            draw_triangle(survey, view, p);
            draw_triangle(survey, view, p + 1);
        }
    }
}

static bool is_wheel(const struct wheels *wheels, size_t mesh)
{
    bool found = false;
    for (size_t i = 0; i < WHEELS; i++)
        found |= wheels->mesh[i] == mesh;
    return found;
}

static bool view_from_side(const struct survey *survey, const struct wheels *wheels,
                           struct side_view *view)
{
    const size_t count = survey->scenery.meshes.count;
    struct box body = box_empty();
    for (size_t i = 0; i < count; i++)
        if (!is_wheel(wheels, i))
            body = box_join(body, survey->car_parts[i].bounds);
    view->cell = box_size(survey->car_parts[wheels->mesh[0]].bounds).y / 2 / RADIUS;
    view->up = survey->format->axes.rows[1].y;
    view->corner = (struct vec3){vec3_middle(body.low, body.high).x,
                                 view->up > 0 ? body.low.y : body.high.y, body.low.z};
    if (box_is_empty(body) || !(vec3_largest(box_size(body)) < MOST_CELLS * view->cell))
        return false;
    view->columns = (int)(box_size(body).z / view->cell) + 1;
    view->rows = (int)(box_size(body).y / view->cell) + 1;
    view->reach = ARENA_NEW(survey->arena, float, (size_t)view->columns *(size_t)view->rows);
    for (size_t i = 0; i < count; i++)
        if (!is_wheel(wheels, i))
            draw_mesh(survey, view, i);
    return has_steps_left(survey);
}

/* The widest that the lower half of the body gets, since mirrors and wings stand higher. */
static float half_width_of(const struct side_view *view)
{
    float widest = 0;
    for (int i = 0; i < view->columns * (view->rows / 2); i++)
        widest = greater(widest, view->reach[i]);
    return widest;
}

static bool is_recessed(const struct side_view *view, int column, int row)
{
    return reach_at(view, column, row) < ARCH_DEPTH * view->half_width;
}

/* The cells from a point to the rim in one direction, or 0 if there is no rim in reach. */
static int distance_to_rim(const struct side_view *view, int column, int row, double angle)
{
    const double across = cos(angle);
    const double up = sin(angle);
    for (int cells = 0; cells <= 2 * RADIUS; cells++)
        if (!is_recessed(view, column + (int)lrint(cells * across), row + (int)lrint(cells * up)))
            return cells;
    return 0;
}

struct arch {
    int column, row;
    double score;
};

/* 1 where the upper half of a wheel would be free, and the rim would follow it all round. */
static struct arch judge_arch(const struct side_view *view, int column, int row)
{
    struct arch arch = {column, row, 0};
    for (int ray = 0; ray < RAYS && is_recessed(view, column, row); ray++) {
        const double cells = distance_to_rim(view, column, row, M_PI * (ray + 0.5) / RAYS);
        arch.score += fmin(cells / RADIUS, RADIUS / fmax(cells, 1)) / RAYS;
    }
    return arch;
}

static struct arch best_arch(const struct side_view *view, int from, int to)
{
    struct arch best = {0};
    for (int column = from; column < to; column++) {
        for (int row = 0; row < view->rows / 2 && row <= 2 * RADIUS; row++) {
            const struct arch arch = judge_arch(view, column, row);
            best = arch.score > best.score ? arch : best;
        }
    }
    return best;
}

/* The middle of the rows that have a rim at both ends. With none, as under a flat floor, NAN. */
static float middle_column(const struct side_view *view, struct arch arch, int top)
{
    int shifts = 0;
    int rows = 0;
    for (int row = arch.row; row < top; row++) {
        const int ahead = distance_to_rim(view, arch.column, row, 0);
        const int behind = distance_to_rim(view, arch.column, row, M_PI);
        shifts += ahead && behind ? ahead - behind : 0;
        rows += ahead && behind;
    }
    return (float)arch.column + 0.5F + (rows ? (float)shifts / (float)(2 * rows) : NAN);
}

bool arches_find(const struct survey *survey, struct axles *axles)
{
    const struct wheels wheels = wheels_find(survey->car_parts, survey->scenery.meshes.count);
    struct side_view view = {0};
    if (wheels.loose != WHEELS || !view_from_side(survey, &wheels, &view))
        return false;
    view.half_width = half_width_of(&view);
    for (int half = 0; half < 2; half++) {
        const struct arch arch =
            best_arch(&view, half * view.columns / 2, (half + 1) * view.columns / 2);
        const int top = arch.row + distance_to_rim(&view, arch.column, arch.row, M_PI / 2);
        const struct vec3 hub = {0, view.up * (float)(top - RADIUS - CLEARANCE),
                                 middle_column(&view, arch, top)};
        if (arch.score < CLEAR_ARCH || isnan(hub.z))
            return false;
        axles->middle[half] = vec3_add(view.corner, vec3_scale(hub, view.cell));
        axles->reach[half] = 0;
        for (int row = top; row < top + RADIUS / 2; row++)
            axles->reach[half] = greater(axles->reach[half], reach_at(&view, arch.column, row));
    }
    return true;
}
