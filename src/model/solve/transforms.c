/* Where a car's mesh keeps its matrix and translation, judged by the car that they make. */
#include "model/solve/questions.h"

#include "model/placement.h"

/* A power of two, and more than a retail car's vertices. Those of a larger car collide sooner. */
enum { SEAM_SLOTS = 8192 };

/* Many candidates are all zero or otherwise alike, so each distinct car is judged once. */
struct notes {
    struct records drawn; /* the meshes that have faces */
    float length;
    size_t points;
    struct evidence judged[SAMPLE_RECORDS];
    size_t judged_count;
    uint32_t walk;
    struct {
        uint32_t walk, key, mesh;
    } slots[SEAM_SLOTS];
};

static uint64_t digest_vector(uint64_t digest, struct vec3 v, float grain)
{
    const float parts[] = {v.x, v.y, v.z};
    for (size_t i = 0; i < 3; i++)
        digest = digest_add(digest, is_sane(parts[i] / grain) ? (uint64_t)lrintf(parts[i] / grain)
                                                              : 1U << 31);
    return digest;
}

static bool prepare(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    const struct records *meshes = &survey->scenery.meshes;
    if (!survey->car_parts)
        return false;
    struct notes *notes = trial->notes = ARENA_NEW(survey->arena, struct notes, 1);
    notes->drawn.at = ARENA_NEW(survey->arena, uint32_t, meshes->count);
    for (size_t i = 0; i < meshes->count; i++) {
        notes->points += survey->car_parts[i].point_count;
        if (survey->car_parts[i].point_count)
            notes->drawn.at[notes->drawn.count++] = meshes->at[i];
    }
    notes->length = vec3_largest(box_size(car_bounds(survey->car_parts, meshes->count)));
    return notes->points && notes->length > 0;
}

/* The vertices that meet one of another mesh. Copies of one wheel in a pile make no seam. */
static size_t count_seams(const struct trial *trial)
{
    const struct part_of_car *parts = trial->survey->car_parts;
    struct notes *notes = trial->notes;
    size_t seams = 0;
    notes->walk++;
    spend(trial->survey, 2 * notes->points);
    for (uint32_t mesh = 0; mesh < trial->survey->scenery.meshes.count; mesh++) {
        for (size_t i = 0; i < parts[mesh].point_count; i++) {
            const uint64_t key =
                digest_vector(0, transform_point(&parts[mesh].transform, parts[mesh].points[i]),
                              SEAM_WIDTH * notes->length);
            const size_t slot = key % SEAM_SLOTS;
            if (notes->slots[slot].walk == notes->walk && notes->slots[slot].key == key >> 32) {
                const struct box other = parts[notes->slots[slot].mesh].bounds;
                seams += vec3_largest(vec3_sub(box_size(other), box_size(parts[mesh].bounds))) > 0;
                continue;
            }
            notes->slots[slot].walk = notes->walk;
            notes->slots[slot].key = (uint32_t)(key >> 32);
            notes->slots[slot].mesh = mesh;
        }
    }
    return seams;
}

static bool is_among(float value, struct vec3 v, float grain)
{
    return fabsf(value - v.x) < grain || fabsf(value - v.y) < grain || fabsf(value - v.z) < grain;
}

/* A mesh's centre or box, taken for its position, would swell the car to fill a loose box. */
static bool repeats_own_bounds(const struct trial *trial)
{
    const float grain = SEAM_WIDTH * ((const struct notes *)trial->notes)->length;
    size_t moving = 0;
    size_t repeating = 0;
    for (size_t i = 0; i < trial->survey->scenery.meshes.count; i++) {
        const struct box own = trial->survey->car_parts[i].bounds;
        const struct vec3 shift = mesh_transform(trial->survey, i).shift;
        const float parts[] = {shift.x, shift.y, shift.z};
        for (size_t k = 0; k < 3; k++) {
            moving += fabsf(parts[k]) >= grain;
            repeating +=
                fabsf(parts[k]) >= grain &&
                (is_among(parts[k], own.low, grain) || is_among(parts[k], own.high, grain) ||
                 is_among(parts[k], vec3_middle(own.low, own.high), grain) ||
                 fabs(parts[k] - vec3_length(box_size(own)) / 2) < grain);
        }
    }
    return 2 * repeating > moving;
}

/* A car that is put together rightly fills its box, closes its seams and has a wheel at each
 * corner. */
static struct evidence judge_car(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct notes *notes = trial->notes;
    const char *misfit = survey->format->game == VR2_PC && repeats_own_bounds(trial)
                             ? "it repeats the bounds of its own mesh"
                             : car_parts_place(survey);
    if (misfit)
        return objection(misfit);
    const struct box bounds = car_bounds(survey->car_parts, survey->scenery.meshes.count);
    const struct box stated = car_stated_box(survey, bounds);
    const double miss = vec3_length(vec3_sub(stated.low, bounds.low)) +
                        vec3_length(vec3_sub(stated.high, bounds.high));
    return (struct evidence){
        .score = closeness(miss, vec3_largest(box_size(stated))) +
                 2 * share(count_seams(trial), notes->points) +
                 wheels_find(survey->car_parts, survey->scenery.meshes.count).are_in_corners};
}

static const char *screen(struct trial *trial, enum field field)
{
    const struct notes *notes = trial->notes;
    const bool is_nowhere = !tried(trial, field)->width;
    if (is_nowhere && trial->survey->format->game != VR2_PC)
        return "a PlayStation mesh is stated to have one";
    if (field == MESH_TRANSLATION && tried(trial, field)->step > tried(trial, field)->width &&
        tried(trial, field)->offset != tried(trial, MESH_MATRIX)->offset + 12)
        return "it is not the fourth column of the matrix";
    return field == MESH_TRANSLATION || matrices_are_orthogonal(trial->survey, field, &notes->drawn)
               ? NULL
               : "it is no rotation";
}

/* After the matrix, as in the PlayStation's own library; or its fourth column; or nowhere. */
static bool is_in_usual_place(const struct place *matrix, const struct place *translation)
{
    if (!matrix->width || !translation->width)
        return !matrix->width && !translation->width;
    return translation->offset == align_up(matrix->offset + 3U * matrix->step, 4) ||
           translation->step == matrix->step;
}

/* Flags in a high byte differ by whole 256s. */
static bool is_measure(float difference)
{
    return fmodf(difference, 256) != 0;
}

static struct evidence judge(struct trial *trial)
{
    struct notes *notes = trial->notes;
    uint64_t digest = 1;
    uint64_t first_matrix = 0;
    bool matrices_vary = false;
    struct box shifts = box_empty();
    for (size_t i = 0; i < trial->survey->scenery.meshes.count; i++) {
        if (!trial->survey->car_parts[i].point_count)
            continue;
        const struct transform transform = mesh_transform(trial->survey, i);
        uint64_t matrix = 1;
        for (size_t row = 0; row < 3; row++)
            matrix = digest_vector(matrix, transform.rows[row], SEAM_WIDTH);
        first_matrix = first_matrix ? first_matrix : matrix;
        matrices_vary |= matrix != first_matrix;
        digest = digest_vector(digest ^ matrix, transform.shift, SEAM_WIDTH * notes->length / 8);
        box_include(&shifts, transform.shift);
        spend(trial->survey, 8);
    }
    size_t known = 0;
    while (known < notes->judged_count && notes->judged[known].digest != digest)
        known++;
    struct evidence evidence =
        known < notes->judged_count ? notes->judged[known] : judge_car(trial);
    evidence.digest = digest;
    if (known == notes->judged_count && known < COUNT_OF(notes->judged))
        notes->judged[notes->judged_count++] = evidence;
    /* Flags and constants in the usual place would move the meshes along one axis at most. */
    const bool is_usual =
        is_in_usual_place(tried(trial, MESH_MATRIX), tried(trial, MESH_TRANSLATION));
    const struct vec3 spread = box_size(shifts);
    const bool is_still = greater(vec3_largest(shifts.low), vec3_largest(shifts.high)) <
                          SEAM_WIDTH * notes->length / 8;
    if (!is_still && !evidence.objection && evidence.score < LEAST_EVIDENCE &&
        !(is_usual && is_measure(spread.x) + is_measure(spread.y) + is_measure(spread.z) > 1))
        evidence.score = 0;
    /* Small numbers, or the same for every mesh, harm the car too little to be told from zeros. */
    if (!is_still && notes->drawn.count > 1 && vec3_largest(spread) < LEAST_MOVE * notes->length)
        evidence.score /= USUAL_PLACE;
    else
        evidence.score *= is_usual ? USUAL_PLACE : 1;
    /* A matrix that is alike in every mesh may be the renderer's spare. */
    evidence.score *= 1 + matrices_vary;
    return evidence;
}

const struct question mesh_transforms = {
    {MESH_MATRIX, MESH_TRANSLATION}, prepare, screen, judge, .has_default = true};

static bool prepare_order(struct trial *trial)
{
    return is_known(trial->survey->layout, MESH_MATRIX) && prepare(trial);
}

/* Only seams tell. Failing those, a translation in the fourth row is
 * Direct3D's way with columns. */
static struct evidence judge_order(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct place *matrix = tried(trial, MESH_MATRIX);
    const bool by_columns = choice_of(survey->layout, MATRIX_ORDER) == CHOICE_COLUMNS;
    const bool is_direct3d =
        matrix->step == 16 && tried(trial, MESH_TRANSLATION)->offset == matrix->offset + 48;
    struct part_of_car *parts =
        ARENA_NEW(survey->arena, struct part_of_car, survey->scenery.meshes.count);
    for (size_t i = 0; i < survey->scenery.meshes.count; i++) {
        parts[i] = survey->car_parts[i];
        part_place(&parts[i], mesh_transform(survey, i));
    }
    survey->car_parts = parts;
    const double seams = (double)count_seams(trial) + TELLING_COUNT;
    return (struct evidence){seams * (by_columns == is_direct3d ? USUAL_PLACE : 1),
                             .digest = 1 + by_columns};
}

const struct question matrix_order = {
    {MATRIX_ORDER}, prepare_order, NULL, judge_order, .has_default = true};
