/* Which pointer leads to the vertices, judged by the shapes that the faces then make. */
#include "model/solve/questions.h"

#include "model/placement.h"
#include "model/runs.h"
#include "model/solve/pointers.h"

/* Normals are stored like vertices, with this length to within rounding. */
static const double psx_unit = 4096, unit_rounding = 0.02;

struct look {
    size_t faces, of_unit_length, compared;
    double score;
    uint64_t digest;
};

static bool read_corners(const struct survey *survey, const struct run *run, struct face face,
                         struct vec3 p[4])
{
    bool is_sane = true;
    for (size_t k = 0; k < 4; k++) {
        p[k] = vertex_read(survey, run->pool, face.index[k]);
        is_sane &= vec3_is_sane(p[k]);
    }
    return is_sane && vec3_length(face_normal(p[0], p[1], p[2])) > 0;
}

/* Four different vertices of the run, or three where it has no more. */
static struct face draw_by_lot(uint64_t lot, const struct run *run)
{
    const uint32_t range = run->pool_count - run->lowest;
    struct face face;
    do {
        lot = digest_add(lot, lot);
        for (size_t k = 0; k < 4; k++)
            face.index[k] = (uint16_t)(run->lowest + ((lot >> 16 * k & 0xFFFF) * range >> 16));
    } while (!face_is_proper(face, min_size(range, 4)));
    return face;
}

static double perimeter(const struct vec3 p[4])
{
    return vec3_length(vec3_sub(p[0], p[1])) + vec3_length(vec3_sub(p[1], p[2])) +
           vec3_length(vec3_sub(p[2], p[0]));
}

/* Whether the next triangle lies like this one: a quad's other half, else the face before it. */
static bool is_smooth(const struct vec3 p[4], size_t corners, struct vec3 *previous)
{
    const struct vec3 first = face_normal(p[0], p[1], p[2]);
    const struct vec3 second = corners == 4 ? face_normal(p[2], p[1], p[3]) : *previous;
    *previous = first;
    return 2 * vec3_dot(first, second) > vec3_length(first) * vec3_length(second);
}

/* Real faces are smaller and smoother than faces whose corners are drawn by lot from their pool. */
static void look_at_run(const struct survey *survey, const struct run *run, struct look *look)
{
    const double unit = survey->format->game == VR2_PC ? 1 : psx_unit;
    const size_t corners = run_corners(run);
    struct vec3 previous = {0};
    struct vec3 previous_by_lot = {0};
    for (uint32_t i = 0; i < min_size(run->count, SAMPLE_RECORDS / 4); i++) {
        struct vec3 p[4];
        struct vec3 drawn[4];
        if (!face_is_proper(run->faces[i], corners))
            continue;
        const bool is_solid = read_corners(survey, run, run->faces[i], p);
        spend(survey, 16);
        look->faces++;
        look->of_unit_length += fabs(vec3_length(p[0]) / unit - 1) < unit_rounding;
        look->digest = digest_add(look->digest, is_solid ? (uint64_t)(1024 * perimeter(p)) : 0);
        if (!is_solid)
            continue;
        read_corners(survey, run, draw_by_lot(look->faces, run), drawn);
        look->score += (perimeter(drawn) > perimeter(p)) - (perimeter(drawn) < perimeter(p)) +
                       is_smooth(p, corners, &previous) -
                       is_smooth(drawn, corners, &previous_by_lot);
    }
}

static bool is_sampled(const struct mesh_set *set, size_t run)
{
    const size_t step = set->meshes.count / (SAMPLE_RECORDS / 4) + 1;
    return set->runs[run].pool_count && !set->runs[run].is_shared &&
           set->runs[run].mesh % step == 0;
}

static bool prepare(struct trial *trial)
{
    const struct mesh_set *set = &trial->survey->scenery;
    for (size_t i = 0; i < set->run_count; i++)
        trial->cases +=
            is_sampled(set, i) ? (double)min_size(set->runs[i].count, SAMPLE_RECORDS / 4) / 2 : 0;
    return trial->cases > 0;
}

static const char *screen(struct trial *trial, enum field field)
{
    struct mesh_set *set = &trial->survey->scenery;
    return screen_pointer(trial->survey, field,
                          tried(trial, field)->form.record == RECORD_MESH ? &set->meshes
                                                                          : &set->descriptors);
}

/* A model of one mesh may be too small to have a look, but then that
 * mesh is the size of its box. */
static bool is_size_of_box(struct survey *survey)
{
    if (survey->format->is_track || survey->scenery.meshes.count != 1)
        return false;
    car_parts_read(survey);
    const struct vec3 size = box_size(survey->car_parts->bounds);
    const struct vec3 stated = box_size(car_stated_box(survey, survey->car_parts->bounds));
    return vec3_largest(vec3_sub(size, stated)) < HALVING_MISS * vec3_largest(stated);
}

static struct evidence judge(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct mesh_set *set = &survey->scenery;
    const uint32_t size = vertex_size(survey->format);
    const char *misfit = pools_read(survey, &survey->scenery);
    struct look look = {0};
    if (misfit)
        return objection(misfit);
    for (size_t mesh = 0; mesh < set->meshes.count; mesh++) {
        /* A stray constant would hand every mesh the same vertices, so only their first user
         * counts. */
        for (size_t i = set->first_runs[mesh]; i < set->first_runs[mesh + 1]; i++)
            if (is_sampled(set, i) &&
                claims_are_free(survey->claims, set->runs[i].pool + set->runs[i].lowest * size, 1))
                look_at_run(survey, &set->runs[i], &look);
        for (size_t i = set->first_runs[mesh]; i < set->first_runs[mesh + 1]; i++)
            claim(survey->claims, set->runs[i].pool, (uint64_t)set->runs[i].pool_count * size);
    }
    if (mostly(look.of_unit_length, look.faces))
        return objection("it points to vectors of unit length, which are normals");
    /* Less what luck alone could give so few faces. */
    return (struct evidence){look.score - sqrt((double)look.faces) +
                                 (is_size_of_box(survey) ? TELLING_COUNT : 0),
                             .digest = look.digest};
}

const struct question vertex_pools = {{VERTICES}, prepare, screen, .judge = judge};
