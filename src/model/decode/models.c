#include "model/decode/models.h"

#include "model/decode/archive.h"
#include "model/decode/neighbours.h"
#include "model/decode/scale.h"
#include "model/decode/settle.h"
#include "model/placement.h"
#include "model/read/banks.h"
#include "model/solve/arches.h"
#include "model/survey.h"

static float length_of(const struct survey *car)
{
    return box_size(car_bounds(car->car_parts, car->scenery.meshes.count)).z;
}

/* The largest model of the same car in its block, whose arches are the clearest. */
static const struct survey *finest_of(struct decode *decode, const struct survey *car)
{
    const struct block_view *block = decode->block;
    struct neighbours found = {0};
    uint32_t largest = block->self;
    for (uint32_t i = 0; i < block->count; i++)
        if (kind_is_model(block->look(block, i)->kind) &&
            !kind_is_track(block->look(block, i)->kind) &&
            block->look(block, i)->source->size > block->look(block, largest)->source->size)
            largest = i;
    if (largest != block->self)
        neighbours_add(decode, largest, &found);
    if (!found.count || found.items->root.format != car->format)
        return car;
    const struct survey *finest =
        scene_settle(decode, found.items->root, &(struct bank){0}, survey_scene);
    return finest->car_parts && !finest->gaps[PART_PLACEMENT].field &&
                   fabsf(length_of(finest) - length_of(car)) < STRAY_SHARE * length_of(car)
               ? finest
               : car;
}

static enum wheel_policy choose_wheel_policy(struct reading *reading)
{
    const struct survey *car = reading->survey;
    if (reading->decode->archive->keeps_wheels)
        return WHEELS_AS_STORED;
    return car->car_parts && !car->gaps[PART_PLACEMENT].field &&
                   wheels_find(car->car_parts, car->scenery.meshes.count).loose == WHEELS &&
                   arches_find(finest_of(reading->decode, car), &reading->axles)
               ? WHEELS_IN_ARCHES
               : ARCHES_UNCLEAR;
}

static void choose_scale(const struct reading *reading)
{
    const struct survey *survey = reading->survey;
    reading->model->scale = reading->decode->archive->scale;
    if (reading->model->scale != SCALE_AUTO || !reading->model->scene)
        return;
    double measure = shared_layout_of(reading->decode, survey->format, FIRST_SAMPLE)->measure;
    if (measure == 0 &&
        (!survey->format->is_track || (survey->roads && survey->road_records.count)))
        measure = shared_layout_of(reading->decode, survey->format, WHOLE_ARCHIVE)->measure;
    scale_assume(reading->model, measure);
}

struct scene_job {
    struct decode *decode;
    struct root root;
    struct model *model;
};

static bool decode_scene(struct arena *scratch, void *context, struct error *error)
{
    const struct scene_job *job = context;
    struct decode *decode = job->decode;
    const struct root root = job->root;
    if (!root.format)
        return fail(error, CAUSE_VERSION,
                    "%s version 0x%X is not described by the format research, and is left raw",
                    span_u16(root.bytes, ROOT_TYPE) == TYPE_TRACK ? "track" : "car",
                    span_u16(root.bytes, ROOT_VERSION));
    struct reading *reading = ARENA_NEW(scratch, struct reading, 1);
    struct layout *kept = ARENA_NEW(decode->arena, struct layout, 1);
    *reading = (struct reading){.decode = decode, .model = job->model, .extent = root.extent};
    bank_before(decode, decode->block->self, root.format, &reading->bank, &reading->why_bare);
    reading->survey = scene_settle(decode, root, &reading->bank, survey_scene);
    reading->wheel_policy = choose_wheel_policy(reading);
    *kept = *reading->survey->layout;
    job->model->layout = kept;
    scene_read(reading);
    choose_scale(reading);
    return true;
}

bool models_decode(struct decode *decode, struct error *error)
{
    const struct roots roots = roots_of(decode->block, decode->block->self, decode->bytes);
    struct asset *asset = decode->asset;
    if (roots.has_more)
        arena_over_limit(decode->scratch, "scenes in one resource", LIMIT_SCENES);
    asset->models = ARENA_NEW(decode->arena, struct model, roots.count);
    asset->model_count = roots.count;
    for (size_t i = 0; i < roots.count; i++) {
        const struct model blank = {.format = roots.items[i].format ? roots.items[i].format->name
                                                                    : "unknown",
                                    .report.arena = decode->arena};
        struct scene_job job = {decode, roots.items[i], &asset->models[i]};
        asset->models[i] = blank;
        /* A scene that is past a limit costs no other. */
        if (arena_run(decode->scratch, decode_scene, &job, error))
            continue;
        if (error_is_transient(error))
            return false;
        asset->models[i] = blank;
        report_problem(&asset->models[i].report, error->cause, "%s", error->text);
    }
    return roots.count ||
           fail(error, CAUSE_MALFORMED, "this track group holds no scene root of a known form");
}
