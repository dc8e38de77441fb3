/* The size of an NFS5 road colour, which only the room for the array tells. */
#include "model/solve/questions.h"

#include "model/roads.h"

static bool prepare(struct trial *trial)
{
    for (size_t i = 0; i < trial->survey->road_records.count; i++)
        trial->cases += trial->survey->roads[i].colours != 0;
    return trial->survey->road_records.count != 0;
}

/* Unexplained data may follow any array, so four bytes must fill their room exactly. */
static struct evidence judge(struct trial *trial)
{
    const uint32_t size = tried(trial, ROAD_COLOURS)->value;
    struct evidence evidence = {.digest = 1 + size};
    for (size_t i = 0; size && i < trial->survey->road_records.count; i++) {
        const struct road *road = &trial->survey->roads[i];
        const uint32_t count = road->rows * road->columns;
        const uint32_t room = claims_room(trial->survey->claims, road->colours, 4 * count + 1);
        evidence.score += size == 4 ? room == 4 * count : room >= 2 * count && room < 4 * count;
    }
    return evidence;
}

const struct question road_colours = {{ROAD_COLOURS}, prepare, NULL, judge, .has_default = true};
