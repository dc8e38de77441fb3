/* Where PlayStation faces and roads keep their UVs and material, judged by the material's
 * rectangle. */
#include "model/solve/questions.h"

#include "model/roads.h"
#include "model/runs.h"

struct faces {
    uint32_t at[SAMPLE_RECORDS], descriptors[SAMPLE_RECORDS];
    size_t count;
    size_t total, seen; /* while they are being chosen */
};

/* The first pass only counts, so that the second can choose evenly. */
static void offer_face(struct faces *faces, uint32_t at, uint32_t descriptor)
{
    const size_t wanted = min_size(faces->total, SAMPLE_RECORDS);
    if (faces->count < wanted && faces->seen == spread_index(faces->count, wanted, faces->total)) {
        faces->at[faces->count] = at;
        faces->descriptors[faces->count++] = descriptor;
    }
    faces->seen++;
}

static void offer_faces(const struct survey *survey, enum field material, struct faces *faces)
{
    const struct mesh_set *sets[] = {&survey->scenery, &survey->prop_meshes};
    for (size_t s = 0; s < COUNT_OF(sets); s++) {
        for (size_t i = 0; i < sets[s]->run_count; i++) {
            const struct run *run = &sets[s]->runs[i];
            const bool is_asked = (run->faces || run->state == RUN_BILLBOARDS) && !run->is_shared &&
                                  run->kind->material == material;
            for (uint32_t k = 0; is_asked && k < run->count; k++)
                offer_face(faces, run->at + k * run->kind->size, run->descriptor);
        }
    }
    for (size_t i = 0; material == BILLBOARD_MATERIAL && i < survey->runtime_billboards.count; i++)
        offer_face(faces, survey->runtime_billboards.at[i], 0);
}

static bool knows_rectangles(const struct survey *survey)
{
    return survey->mappings && is_known(survey->layout, RECTANGLE);
}

static bool prepare_faces(struct trial *trial)
{
    struct faces *faces = trial->notes = ARENA_NEW(trial->survey->arena, struct faces, 1);
    offer_faces(trial->survey, trial->question->fields[0], faces);
    faces->total = faces->seen;
    faces->seen = 0;
    offer_faces(trial->survey, trial->question->fields[0], faces);
    trial->cases = (double)faces->count;
    return faces->count && knows_rectangles(trial->survey);
}

static uint32_t material_of(struct trial *trial, size_t face)
{
    const struct faces *faces = trial->notes;
    return face_material(trial->survey, trial->question->fields[0], faces->at[face % faces->count],
                         faces->descriptors[face % faces->count]);
}

static const char *screen_faces(struct trial *trial, enum field field)
{
    const struct faces *faces = trial->notes;
    if (field != trial->question->fields[0])
        return trial->survey->format->game == VR2_PSX &&
                       tried(trial, field)->form.choice == CHOICE_FROM_PAGE
                   ? "UVs are stated to count from their rectangle"
                   : NULL;
    for (size_t i = 0, missing = 0; i < faces->count; i++) {
        missing += !rectangle_of(trial->survey, material_of(trial, i)).width;
        if (!mostly(faces->count - missing, faces->count))
            return "it names materials that do not exist";
    }
    return NULL;
}

static double double_area(const struct uvs *uvs, size_t a, size_t b, size_t c)
{
    return (uvs->u[b] - uvs->u[a]) * (uvs->v[c] - uvs->v[a]) -
           (uvs->v[b] - uvs->v[a]) * (uvs->u[c] - uvs->u[a]);
}

/* 1 to 2 for UVs inside the rectangle, by how much they cover; 0 if flat or crossed; else -1. */
static double fit_of(const struct uvs *local, struct rectangle rectangle)
{
    if (!uvs_are_inside(local, rectangle))
        return -1;
    const double first = double_area(local, 0, 1, 2);
    const double second = local->count == 4 ? double_area(local, 2, 1, 3) : first;
    return first * second > 0 ? 1 + fabs(first + second) / 2 / rectangle.width / rectangle.height
                              : 0;
}

static uint64_t packed(const int32_t texels[4])
{
    uint64_t word = 0;
    for (size_t i = 0; i < 4; i++)
        word = word << 16 | (uint16_t)texels[i];
    return word;
}

static inline double fit_face(struct trial *trial, size_t face, uint32_t material, uint64_t *digest)
{
    const struct faces *faces = trial->notes;
    const struct rectangle rectangle = rectangle_of(trial->survey, material);
    const struct uvs local =
        face_uvs(trial->survey, trial->question->fields[1], faces->at[face], rectangle);
    spend(trial->survey, 4);
    *digest = digest_add(*digest, material);
    *digest = digest_add(digest_add(*digest, packed(local.u)), packed(local.v));
    return fit_of(&local, rectangle);
}

static struct evidence judge_faces(struct trial *trial)
{
    const struct faces *faces = trial->notes;
    const size_t materials = trial->survey->mapping_records.count;
    struct evidence evidence = {0};
    uint32_t highest = 0;
    for (size_t i = 0, failing = 0; i < faces->count; i++) {
        const uint32_t material = material_of(trial, i);
        const double fit = fit_face(trial, i, material, &evidence.digest);
        evidence.score += fit;
        highest = fit > 0 && material > highest ? material : highest;
        failing += fit <= 0;
        if (failing > TELLING_COUNT / 2 && 2 * failing > i)
            return objection("its UVs have no area, or leave their material's rectangle");
    }
    double by_lot = 0;
    for (size_t i = 0; i < faces->count; i++)
        by_lot += fit_face(trial, i, material_of(trial, i + faces->count / 3 + 1), &(uint64_t){0});
    /*
     * Zeros and flags are in range too. A material is borne out if the faces fit it better than
     * each other's, if it reaches far into the table, or if they fill it.
     */
    const double reach = share((size_t)highest + 1, materials);
    const bool is_borne_out =
        by_lot < (1 - STRAY_SHARE) * evidence.score || 2 * reach > 1 ||
        (highest && evidence.score > (2 - STRAY_SHARE) * (double)faces->count);
    evidence.score =
        is_borne_out ? evidence.score * (1 + (USUAL_PLACE - 1) * reach) : fmin(evidence.score, 0);
    /* A scene may have very few triangles, and one byte early their UVs can fit nearly as well. */
    if (trial->question == &triangle_uvs && evidence.score > 0 &&
        tried(trial, TRIANGLE_UVS)->offset % 2 == tried(trial, QUAD_UVS)->offset % 2)
        evidence.score *= USUAL_PLACE;
    return evidence;
}

const struct question triangle_uvs = {
    {TRIANGLE_MATERIAL, TRIANGLE_UVS}, prepare_faces, screen_faces, .judge = judge_faces};
const struct question quad_uvs = {
    {QUAD_MATERIAL, QUAD_UVS}, prepare_faces, screen_faces, .judge = judge_faces};
const struct question billboard_uvs = {
    {BILLBOARD_MATERIAL, BILLBOARD_UVS}, prepare_faces, screen_faces, .judge = judge_faces};

static bool prepare_roads(struct trial *trial)
{
    trial->cases = (double)min_size(trial->survey->road_records.count, SAMPLE_RECORDS);
    return trial->cases > 0 && knows_rectangles(trial->survey);
}

static struct evidence judge_roads(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    struct evidence evidence = {0};
    for (size_t i = 0; i < min_size(survey->road_records.count, SAMPLE_RECORDS); i++) {
        const struct road *road = &survey->roads[i];
        const struct road_paint paint = road_paint_read(survey, road);
        for (size_t k = 0; paint.uvs[0] && k < TELLING_COUNT; k++) {
            struct uvs local;
            const uint32_t cell = (uint32_t)spread_index(k, TELLING_COUNT, road_cells(road));
            const uint32_t material = psx_cell_read(survey, road, &paint, cell, &local);
            evidence.score +=
                fmax(0, fit_of(&local, rectangle_of(survey, material))) / TELLING_COUNT;
            evidence.digest = digest_add(evidence.digest, (uint64_t)(uint32_t)local.u[0] << 32 |
                                                              (uint32_t)local.v[0]);
        }
    }
    return evidence;
}

const struct question road_uvs = {{ROAD_STREAMS, ROAD_UVS}, prepare_roads, .judge = judge_roads};
