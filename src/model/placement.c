#include "model/placement.h"

#include "model/runs.h"

enum { ROOT_BOX = 4, FIXED_POINT_ONE = 4096 };

/* A float on PC, else a signed integer. */
static float number_read(const struct survey *survey, uint64_t at, uint32_t width)
{
    return survey->format->game == VR2_PC ? span_f32(survey->bytes, at)
           : width == 2                   ? (float)span_s16(survey->bytes, at)
                                          : (float)span_s32(survey->bytes, at);
}

static struct vec3 vector_read(const struct survey *survey, uint64_t at, uint32_t width,
                               uint64_t step)
{
    return (struct vec3){number_read(survey, at, width), number_read(survey, at + step, width),
                         number_read(survey, at + 2 * step, width)};
}

static struct transform transposed(struct transform matrix)
{
    const struct vec3 *r = matrix.rows;
    return (struct transform){
        .rows = {{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

struct transform matrix_read(const struct survey *survey, enum field field, uint32_t record)
{
    const struct place *place = place_of(survey->layout, field);
    struct transform matrix = transform_of_shift((struct vec3){0});
    for (uint32_t row = 0; place->width && row < 3; row++)
        matrix.rows[row] =
            vec3_scale(vector_read(survey, (uint64_t)record + item_offset(place, row), place->width,
                                   place->width),
                       place->width == 2 ? 1.0F / FIXED_POINT_ONE : 1);
    return matrix;
}

static bool has_orthogonal_rows(struct transform matrix)
{
    for (size_t i = 0; i < 3; i++) {
        const struct vec3 a = matrix.rows[i];
        const struct vec3 b = matrix.rows[(i + 1) % 3];
        const double length = vec3_length(a);
        if (!(length > 1 / LARGEST_SCALE && length < LARGEST_SCALE &&
              fabs(vec3_dot(a, b)) <= LARGEST_COSINE * length * vec3_length(b)))
            return false;
    }
    return true;
}

bool matrices_are_orthogonal(const struct survey *survey, enum field field,
                             const struct records *records)
{
    size_t failing = 0;
    for (size_t i = 0; i < records->count && mostly(records->count - failing, records->count);
         i++) {
        /* Scaling before a rotation leaves the columns orthogonal; after it, the rows. */
        const struct transform matrix = matrix_read(survey, field, records->at[i]);
        failing += !has_orthogonal_rows(matrix) && !has_orthogonal_rows(transposed(matrix));
        spend(survey, 4);
    }
    return mostly(records->count - failing, records->count);
}

void part_place(struct part_of_car *part, struct transform transform)
{
    part->transform = transform;
    part->bounds = box_empty();
    for (size_t i = 0; i < part->point_count; i++)
        box_include(&part->bounds, transform_point(&transform, part->points[i]));
}

void car_parts_read(struct survey *survey)
{
    const struct mesh_set *set = &survey->scenery;
    size_t most = 0;
    for (size_t i = 0; i < set->run_count; i++)
        most = max_size(most, set->runs[i].pool_count);
    uint64_t *seen = ARENA_NEW(survey->arena, uint64_t, most);
    survey->car_parts = ARENA_NEW(survey->arena, struct part_of_car, set->meshes.count);
    for (size_t mesh = 0; mesh < set->meshes.count; mesh++) {
        struct part_of_car *part = &survey->car_parts[mesh];
        struct vec3 *points = NULL;
        for (size_t r = set->first_runs[mesh]; r < set->first_runs[mesh + 1]; r++) {
            const struct run *run = &set->runs[r];
            const uint64_t stamp = (uint64_t)mesh << 32 | run->pool;
            for (size_t i = 0; run->faces && i < 4 * (size_t)run->count; i++) {
                const uint32_t index = run->faces[i / 4].index[i % 4];
                if (seen[index] == stamp)
                    continue;
                seen[index] = stamp;
                const struct vec3 point = vertex_read(survey, run->pool, index);
                if (vec3_is_sane(point))
                    *ARENA_PUSH(survey->arena, points, part->point_count) = point;
            }
        }
        part->points = points;
        part_place(part, transform_of_shift((struct vec3){0}));
    }
}

struct transform mesh_transform(const struct survey *survey, size_t mesh)
{
    const uint32_t record = survey->scenery.meshes.at[mesh];
    const struct place *translation = place_of(survey->layout, MESH_TRANSLATION);
    struct transform transform = matrix_read(survey, MESH_MATRIX, record);
    if (choice_of(survey->layout, MATRIX_ORDER) == CHOICE_COLUMNS)
        transform = transposed(transform);
    if (translation->width)
        transform.shift = vector_read(survey, (uint64_t)record + translation->offset,
                                      translation->width, translation->step);
    return transform;
}

struct box car_bounds(const struct part_of_car *parts, size_t count)
{
    struct box bounds = box_empty();
    for (size_t i = 0; i < count; i++)
        bounds = box_join(bounds, parts[i].bounds);
    return bounds;
}

struct box car_stated_box(const struct survey *survey, struct box bounds)
{
    /* Which numbers are low x, y, z and high x, y, z: lows first, by axis, or as in tracks. */
    static const uint8_t orders[][6] = {{0, 1, 2, 3, 4, 5}, {0, 2, 4, 1, 3, 5}, {0, 3, 4, 2, 1, 5}};
    const uint32_t width = survey->format->game == VR2_PC ? 4 : 2;
    struct box best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        float v[6];
        for (size_t k = 0; k < 6; k++)
            v[k] = number_read(survey, ROOT_BOX + width * orders[i][k], width);
        struct box box = box_empty();
        box_include(&box, (struct vec3){v[0], v[1], v[2]});
        box_include(&box, (struct vec3){v[3], v[4], v[5]});
        const double apart = vec3_length(vec3_sub(box.low, bounds.low)) +
                             vec3_length(vec3_sub(box.high, bounds.high));
        best = apart < least ? box : best;
        least = fmin(least, apart);
    }
    return best;
}

const char *car_parts_place(struct survey *survey)
{
    const struct records *meshes = &survey->scenery.meshes;
    const bool is_pc = survey->format->game == VR2_PC;
    const size_t stored = (size_t)(choice_of(survey->layout, MESH_MATRIX) != CHOICE_NONE) +
                          (choice_of(survey->layout, MESH_TRANSLATION) != CHOICE_NONE);
    if (!is_pc && stored < 2)
        return "a PlayStation mesh is stated to have a matrix and a translation";
    struct part_of_car *parts = ARENA_NEW(survey->arena, struct part_of_car, meshes->count);
    struct records drawn = {.at = ARENA_NEW(survey->arena, uint32_t, meshes->count)};
    bool moves = false;
    for (size_t i = 0; i < meshes->count; i++) {
        parts[i] = survey->car_parts[i];
        part_place(&parts[i], mesh_transform(survey, i));
        spend(survey, parts[i].point_count);
        moves |= vec3_largest(parts[i].transform.shift) > 0;
        if (parts[i].point_count)
            drawn.at[drawn.count++] = meshes->at[i];
        if (parts[i].point_count && !vec3_is_sane(parts[i].transform.shift))
            return "a position is no number";
    }
    if (!matrices_are_orthogonal(survey, MESH_MATRIX, &drawn))
        return "the matrices are no rotations";
    const struct box bounds = car_bounds(parts, meshes->count);
    const struct box stated = car_stated_box(survey, bounds);
    if (stored && drawn.count &&
        !(box_is_near(stated, bounds.low, BOX_SLACK) &&
          box_is_near(stated, bounds.high, BOX_SLACK)))
        return "the placed meshes leave the box in the header";
    const struct wheels wheels = wheels_find(parts, meshes->count);
    /* Where nothing moves at all, only wheels have an excuse to lie at the origin. */
    if ((!is_pc && wheels.piled > 1) || (!moves && wheels.loose < 2 && wheels.on_origin > 1))
        return "several parts pile up at the origin";
    survey->car_parts = parts;
    return NULL;
}

/* Whether each quarter of the car has a wheel, abreast of its fellow and
 * apart from the other axle. */
static bool fill_the_corners(const struct part_of_car *parts, const size_t corners[WHEELS],
                             size_t none)
{
    for (size_t i = 0; i < WHEELS; i++)
        if (corners[i] == none)
            return false;
    for (size_t i = 0; i < 2; i++) {
        const struct box left = parts[corners[2 * i]].bounds;
        const struct box right = parts[corners[2 * i + 1]].bounds;
        const struct vec3 apart =
            vec3_sub(vec3_middle(left.low, left.high), vec3_middle(right.low, right.high));
        if (greater(fabsf(apart.y), fabsf(apart.z)) > (1 - ROUNDNESS) * box_size(left).z ||
            parts[corners[i]].bounds.high.z >= parts[corners[i + 2]].bounds.low.z)
            return false;
    }
    return true;
}

struct wheels wheels_find(const struct part_of_car *parts, size_t count)
{
    const struct box car = car_bounds(parts, count);
    const struct vec3 middle = vec3_middle(car.low, car.high);
    struct wheels wheels = {0};
    size_t corners[WHEELS] = {count, count, count, count};
    for (size_t i = 0; i < count; i++) {
        const struct vec3 size = box_size(parts[i].bounds);
        const struct vec3 centre = vec3_middle(parts[i].bounds.low, parts[i].bounds.high);
        const float across = vec3_largest(size);
        if (!parts[i].point_count || across > LARGEST_PART * box_size(car).z)
            continue;
        const bool is_round = lesser(size.y, size.z) > ROUNDNESS * across && size.x < across;
        const bool is_on_axis = greater(fabsf(centre.y), fabsf(centre.z)) < OFF_CENTRE * across;
        const size_t corner = (size_t)(centre.x > middle.x) + (centre.z > middle.z ? 2 : 0);
        wheels.on_origin += box_is_near(parts[i].bounds, (struct vec3){0}, 0);
        /* A coarse wheel is only its outer face, which lies to one side of the origin. */
        if (is_round && is_on_axis && fabsf(centre.x) < across)
            wheels.mesh[min_size(wheels.loose++, WHEELS - 1)] = i;
        else if (is_on_axis && fabsf(centre.x) < OFF_CENTRE * across)
            wheels.piled++;
        else if (is_round &&
                 (corners[corner] == count || size.z > box_size(parts[corners[corner]].bounds).z))
            corners[corner] = i;
    }
    wheels.are_in_corners = !wheels.loose && fill_the_corners(parts, corners, count);
    if (wheels.are_in_corners)
        memcpy(wheels.mesh, corners, sizeof corners);
    return wheels;
}
