/* Which object owns each road and each group of meshes. */
#include "model/solve/questions.h"

#include "model/objects.h"
#include "model/roads.h"
#include "model/runs.h"

/* The middles of a road's first and last rows, in its own coordinates. */
struct road_ends {
    struct vec3 ends[2];
    double width;
};

static bool prepare_roads(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    struct road_ends *all = ARENA_NEW(survey->arena, struct road_ends, survey->road_records.count);
    for (size_t i = 0; i < survey->road_records.count; i++) {
        const struct road *road = &survey->roads[i];
        for (uint32_t end = 0; road->rows && end < 2; end++) {
            const uint32_t row = end * (road->rows - 1) * road->columns;
            const struct vec3 left = vertex_read(survey, road->positions, row);
            const struct vec3 right = vertex_read(survey, road->positions, row + road->columns - 1);
            all[i].ends[end] = vec3_middle(left, right);
            all[i].width = vec3_length(vec3_sub(left, right));
        }
    }
    trial->notes = all;
    return survey->road_records.count != 0;
}

static bool ends_meet(const struct trial *trial, const uint32_t *owners, size_t a, size_t b)
{
    const struct road_ends *all = trial->notes;
    if (owners[a] == NO_OWNER || owners[b] == NO_OWNER)
        return false;
    const struct vec3 apart =
        vec3_sub(object_origin(trial->survey, owners[a]), object_origin(trial->survey, owners[b]));
    spend(trial->survey, 4);
    for (size_t i = 0; i < 4; i++)
        if (vec3_largest(vec3_sub(vec3_add(all[a].ends[i / 2], apart), all[b].ends[i % 2])) <
            ROAD_JOIN * all[a].width)
            return true;
    return false;
}

/* Roads that are placed rightly meet end to end. */
static struct evidence judge_roads(struct trial *trial)
{
    const size_t count = trial->survey->road_records.count;
    const size_t examined = min_size(count, SAMPLE_RECORDS);
    const uint32_t *owners = road_owners_read(trial->survey);
    /* Pointers that land on the table are evidence in themselves;
     * numbers and mere order are not. */
    const bool is_pointer = tried(trial, OBJECT_ROAD)->form.choice == CHOICE_POINTER;
    struct evidence evidence = {0};
    size_t apart = 0;
    if (!owners)
        return objection("it does not link objects to roads one to one");
    for (size_t i = 0; i < examined; i++) {
        const size_t a = spread_index(i, examined, count);
        bool meets = count == 1 && owners[a] != NO_OWNER;
        for (size_t step = 1; !meets && owners[a] != NO_OWNER && step < count; step++)
            meets = ends_meet(trial, owners, a, (a + step) % count);
        apart += !meets;
        if (is_pointer ? 2 * apart > examined : !mostly(examined - apart, examined))
            return objection("neighbouring stretches of road do not meet");
        evidence.score += meets * (is_pointer ? USUAL_PLACE : 1);
    }
    for (size_t i = 0; i < count; i++)
        evidence.digest = digest_add(evidence.digest, owners[i]);
    return evidence;
}

const struct question road_owners = {
    {OBJECT_ROAD}, prepare_roads, NULL, judge_roads, .is_exact = true};

static bool prepare_groups(struct trial *trial)
{
    return trial->survey->scenery.meshes.count != 0;
}

static struct evidence judge_groups(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct evidence evidence = {.objection = group_owners_read(survey)};
    for (size_t i = 0; !evidence.objection && i < survey->groups.count; i++) {
        evidence.score += survey->group_owners[i] != NO_OWNER;
        evidence.digest = digest_add(evidence.digest, survey->group_owners[i]);
    }
    return evidence;
}

static const char *screen_groups(struct trial *trial, enum field field)
{
    if (field == OBJECT_GROUP_2)
        return NULL;
    const struct evidence alone = judge_groups(trial);
    return alone.objection ? alone.objection : alone.score > 0 ? NULL : "it links to no group";
}

const struct question group_owners = {{OBJECT_GROUP_1, OBJECT_GROUP_2},
                                      prepare_groups,
                                      screen_groups,
                                      judge_groups,
                                      .is_exact = true};
