/* The other fields of NFS5's props and sprites. */
#include "model/solve/questions.h"

#include "model/instances.h"
#include "model/placement.h"
#include "model/runs.h"
#include "model/uvs.h"

/* A size of 0 shows nothing, and one past a quarter of the coordinate range is flags or an end
 * mark. */
enum { LARGEST_SPRITE = 0x4000, FULL_TURN = 4096 };

static bool prepare_meshes(struct trial *trial)
{
    trial->cases = (double)trial->survey->props.count;
    return trial->survey->props.count && trial->survey->gaps[PART_PROPS].field == PROP_MESH;
}

static struct evidence judge_meshes(struct trial *trial)
{
    const struct mesh_set *set = &trial->survey->prop_meshes;
    struct evidence evidence = {.objection = prop_meshes_read(trial->survey)};
    for (size_t i = 0; !evidence.objection && i < set->meshes.count; i++)
        evidence.score += set->first_runs[i] != set->first_runs[i + 1] &&
                          set->runs[set->first_runs[i]].state == RUN_FACES;
    return evidence;
}

const struct question prop_meshes = {{PROP_MESH}, prepare_meshes, .judge = judge_meshes};

static bool prepare_matrices(struct trial *trial)
{
    return trial->survey->props.count && is_known(trial->survey->layout, PROP_MESH);
}

/* The rows of a rotation about the vertical are as square when read from
 * one row earlier or later. */
static struct evidence judge_matrices(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    struct evidence evidence = {.digest = 1 + tried(trial, PROP_MATRIX)->offset};
    if (!matrices_are_orthogonal(survey, PROP_MATRIX, &survey->props))
        return objection("it is no rotation");
    for (size_t i = 0; i < survey->props.count; i++)
        evidence.score +=
            matrix_read(survey, PROP_MATRIX, survey->props.at[i]).rows[1].y != 0 ? 2 : 1;
    return evidence;
}

const struct question prop_matrices = {{PROP_MATRIX}, prepare_matrices, .judge = judge_matrices};

static bool prepare_billboards(struct trial *trial)
{
    trial->cases = (double)trial->survey->sprites.count;
    return trial->survey->sprites.count != 0;
}

/* Where local sprites have shown what a billboard looks like, these must look the same. */
static struct evidence judge_billboards(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct records *found = &survey->runtime_billboards;
    struct evidence evidence = {.objection = runtime_billboards_read(survey)};
    for (size_t i = 0; !evidence.objection && i < found->count; i++) {
        bool is_sound = !i || found->at[i] != found->at[i - 1];
        if (is_known(survey->layout, BILLBOARD_UVS)) {
            const struct rectangle rectangle =
                rectangle_of(survey, face_material(survey, BILLBOARD_MATERIAL, found->at[i], 0));
            const struct uvs local = face_uvs(survey, BILLBOARD_UVS, found->at[i], rectangle);
            is_sound = uvs_are_inside(&local, rectangle) &&
                       (local.u[0] != local.u[3] || local.v[0] != local.v[3]);
        }
        evidence.score += is_sound;
        evidence.digest = digest_add(evidence.digest, found->at[i]);
    }
    return evidence;
}

const struct question sprite_billboards = {
    {SPRITE_BILLBOARD}, prepare_billboards, .judge = judge_billboards};

static const struct records *billboards_of(const struct survey *survey)
{
    return survey->billboards.count ? &survey->billboards : &survey->runtime_billboards;
}

static bool prepare_sizes(struct trial *trial)
{
    return billboards_of(trial->survey)->count && is_known(trial->survey->layout, BILLBOARD_UVS);
}

/* The record's terminator is constant, so sizes that vary outrank it. */
static struct evidence judge_sizes(struct trial *trial)
{
    const struct span bytes = trial->survey->bytes;
    const struct records *billboards = billboards_of(trial->survey);
    const uint64_t offset = tried(trial, BILLBOARD_SIZE)->offset;
    size_t absurd = 0;
    bool varies[2] = {false, false};
    spend(trial->survey, billboards->count);
    for (size_t i = 0; i < 2 * billboards->count; i++) {
        const uint32_t size = span_u16(bytes, billboards->at[i / 2] + offset + i % 2 * 2);
        absurd += size == 0 || size >= LARGEST_SPRITE;
        varies[i % 2] |= size != span_u16(bytes, billboards->at[0] + offset + i % 2 * 2);
    }
    if (!mostly(2 * billboards->count - absurd, 2 * billboards->count))
        return objection("the sprites would have no size, or an absurd one");
    return (struct evidence){1.0 + varies[0] + varies[1], .digest = 1 + offset};
}

const struct question billboard_sizes = {{BILLBOARD_SIZE}, prepare_sizes, .judge = judge_sizes};

static bool prepare_angles(struct trial *trial)
{
    trial->cases = (double)trial->survey->sprites.count;
    return trial->survey->sprites.count && is_known(trial->survey->layout, SPRITE_POSITION);
}

/* An angle turns by more than a counter does. In a stated placement it follows the position. */
static struct evidence judge_angles(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct evidence evidence = {0};
    uint32_t previous = 0;
    for (size_t i = 0; i < survey->sprites.count; i++) {
        const uint32_t angle = field_value(survey, SPRITE_ANGLE, survey->sprites.at[i]);
        const bool turns = (angle - previous + INDEX_LEAP) % FULL_TURN > 2 * INDEX_LEAP;
        evidence.score += turns * (angle < FULL_TURN ? USUAL_PLACE : 1);
        previous = angle;
    }
    if (tried(trial, SPRITE_ANGLE)->offset ==
        tried(trial, SPRITE_POSITION)->offset + PLACEMENT_ANGLE)
        evidence.score *= 2;
    return evidence;
}

const struct question sprite_angles = {
    {SPRITE_ANGLE}, prepare_angles, NULL, judge_angles, .has_default = true};
