#include "model/decode/scale.h"

#include "base/limits.h"
#include "model/placement.h"
#include "model/roads.h"
#include "model/runs.h"
#include "model/survey.h"

#include <stdlib.h>

#define CAR_METRES 4.2
#define ROAD_METRES 10.0
/* A scene with no road to go by then fits a viewer that clips at a kilometre. */
#define SCENE_METRES 400.0

enum { MOST_TWOS = 19 };

static int compare_sizes(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of those that are positive and finite. 0 if none is. */
static double median(double *sizes, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (sizes[i] > 0 && isfinite(sizes[i]))
            sizes[kept++] = sizes[i];
    if (!kept)
        return 0;
    qsort(sizes, kept, sizeof *sizes, compare_sizes);
    return sizes[kept / 2];
}

static double road_width(struct arena *arena, const struct model_format *format,
                         const struct layout *layout, struct span bytes)
{
    const struct survey *survey = survey_roads(arena, format, layout, bytes);
    const size_t count = survey->roads ? survey->road_records.count : 0;
    double *widths = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const struct road *road = &survey->roads[i];
        const uint32_t left = road->rows / 2 * road->columns;
        if (road->rows)
            widths[i] = vec3_length(
                vec3_sub(vertex_read(survey, road->positions, left),
                         vertex_read(survey, road->positions, left + road->columns - 1)));
    }
    return median(widths, count);
}

static double car_length(struct arena *arena, const struct model_format *format,
                         const struct layout *layout, struct span bytes)
{
    const struct survey *car = survey_scene(arena, format, layout, bytes);
    return car->car_parts
               ? vec3_largest(box_size(car_bounds(car->car_parts, car->scenery.meshes.count)))
               : 0;
}

struct measuring {
    const struct model_format *format;
    const struct layout *layout;
    struct span bytes;
    double size;
};

static bool measure_job(struct arena *scratch, void *context, struct error *error)
{
    (void)error;
    struct measuring *job = context;
    job->size = (job->format->is_track ? road_width : car_length)(scratch, job->format, job->layout,
                                                                  job->bytes);
    return true;
}

double scale_measure(struct arena *arena, const struct model_format *format,
                     const struct layout *layout, const struct sample *samples, size_t count)
{
    double sizes[LIMIT_SAMPLED_SCENES];
    for (size_t i = 0; i < count; i++) {
        struct measuring job = {format, layout, samples[i].bytes, 0};
        struct arena scratch = {0};
        struct error error;
        /* A scene that is past a limit costs no other. */
        const bool done = arena_run(&scratch, measure_job, &job, &error);
        arena_free(&scratch);
        if (!done && error_is_transient(&error))
            arena_abandon(arena, &error);
        sizes[i] = job.size;
    }
    return median(sizes, count);
}

static double nearest_power(double size, double metres)
{
    double best = 1;
    for (int twos = -MOST_TWOS; twos <= MOST_TWOS; twos++)
        if (fabs(size * ldexp(1, twos) - metres) < fabs(size * best - metres))
            best = ldexp(1, twos);
    static const double tens[] = {1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    for (size_t i = 0; i < COUNT_OF(tens); i++)
        if (fabs(size * tens[i] - metres) < fabs(size * best - metres))
            best = tens[i];
    return best;
}

static double own_size(const struct scene *scene)
{
    struct box bounds = box_empty();
    for (size_t i = 0; i < scene->triangle_count; i++)
        for (size_t k = 0; k < 3; k++)
            box_include(&bounds, scene_point(scene, &scene->triangles[i], k));
    return vec3_largest(box_size(bounds));
}

void scale_assume(struct model *model, double measure)
{
    const bool is_track = model->scene->is_track;
    const double metres = !is_track ? CAR_METRES : measure > 0 ? ROAD_METRES : SCENE_METRES;
    const char *goal = !is_track     ? "a typical car about 4.2 m long"
                       : measure > 0 ? "a typical road about 10 m wide"
                                     : "a scene with no road about 400 m across";
    model->scale = nearest_power(measure > 0 ? measure : own_size(model->scene), metres);
    report_layer(&model->report, "scale", BASIS_ASSUMED);
    struct arena *arena = model->report.arena;
    const char *change = model->scale < 1 ? arena_format(arena, "divided by %.0f", 1 / model->scale)
                         : model->scale > 1
                             ? arena_format(arena, "multiplied by %.0f", model->scale)
                             : "taken for metres";
    report_assumption(&model->report,
                      arena_format(arena, "The game's units are %s, which makes %s.%s", change,
                                   goal,
                                   model->scale == 1 ? "" : " -o scale=1 keeps them as stored."));
}
