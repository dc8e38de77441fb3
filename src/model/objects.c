#include "model/objects.h"

#include "model/roads.h"
#include "model/runs.h"

enum { PC_ORIGIN = 0x18, PC_W = 0x24, NFS5_ORIGIN = 0x24 };
enum {
    LOCAL_MIN_X = 0x40,
    LOCAL_MAX_X = 0x44,
    LOCAL_MIN_Z = 0x48,
    LOCAL_MAX_Z = 0x4A,
    WORLD_MIN_X = 0x4C,
    WORLD_MIN_Z = 0x50,
    WORLD_MAX_X = 0x54,
    WORLD_MAX_Z = 0x58
};

static int64_t origin_by(struct span object, uint32_t world, uint32_t local)
{
    return (int64_t)span_s32(object, world) - span_s16(object, local);
}

static bool corners_agree(struct span object)
{
    return origin_by(object, WORLD_MIN_X, LOCAL_MIN_X) ==
               origin_by(object, WORLD_MAX_X, LOCAL_MAX_X) &&
           origin_by(object, WORLD_MIN_Z, LOCAL_MIN_Z) ==
               origin_by(object, WORLD_MAX_Z, LOCAL_MAX_Z);
}

bool object_is_sound(struct span bytes, enum game game, uint64_t at)
{
    const struct span object = span_from(bytes, at);
    if (game == VR2_PC)
        return object.size >= PC_OBJECT_BYTES && span_f32(object, PC_W) == 1;
    /* Zeros would agree, so the box must have a size. */
    return object.size >= VR2_OBJECT_BYTES && corners_agree(object) &&
           span_s16(object, LOCAL_MAX_X) > span_s16(object, LOCAL_MIN_X) &&
           span_s16(object, LOCAL_MAX_Z) > span_s16(object, LOCAL_MIN_Z);
}

struct vec3 object_origin(const struct survey *survey, size_t object)
{
    const struct span record = span_from(survey->bytes, survey->objects.at[object]);
    if (survey->format->game == VR2_PC)
        return vertex_read(survey, survey->objects.at[object] + PC_ORIGIN, 0);
    if (survey->format->game == NFS5)
        return (struct vec3){(float)span_s32(record, NFS5_ORIGIN),
                             (float)span_s32(record, NFS5_ORIGIN + 4),
                             (float)span_s32(record, NFS5_ORIGIN + 8)};
    return (struct vec3){(float)origin_by(record, WORLD_MIN_X, LOCAL_MIN_X),
                         corners_agree(record) ? 0 : NAN,
                         (float)origin_by(record, WORLD_MIN_Z, LOCAL_MIN_Z)};
}

const char *group_owners_read(struct survey *survey)
{
    const struct records *groups = &survey->groups;
    const uint32_t stride = record_size(survey->layout, RECORD_GROUP);
    const bool is_checked = format_leaves_open(survey->format, OBJECT_GROUP_1);
    uint32_t *owners = memset(ARENA_NEW(survey->arena, uint32_t, groups->count), 0xFF,
                              groups->count * sizeof *owners);
    size_t missing = 0;
    spend(survey, groups->count / 16);
    for (uint32_t i = 0; i < survey->objects.count; i++) {
        for (enum field link = OBJECT_GROUP_1; link <= OBJECT_GROUP_2; link++) {
            const uint32_t at = field_value(survey, link, survey->objects.at[i]);
            const uint32_t group = table_index(groups, stride, at);
            if (group == NO_OWNER)
                missing += at != 0;
            else if (is_checked && owners[group] != NO_OWNER && owners[group] != i)
                return "a group belongs to two objects";
            else
                owners[group] = i;
            if ((is_checked || format_leaves_open(survey->format, SIZE_OF + RECORD_GROUP)) &&
                !mostly(survey->objects.count - missing, survey->objects.count))
                return "the objects' links miss the table of groups";
        }
    }
    /* An NFS5 object owns the groups from its first up to the next object's first. */
    for (size_t i = 1; survey->format->game == NFS5 && i < groups->count; i++)
        owners[i] = owners[i] == NO_OWNER ? owners[i - 1] : owners[i];
    for (size_t i = 0; is_checked && i < survey->scenery.meshes.count; i++)
        if (owners[survey->scenery.meshes.parent[i]] == NO_OWNER)
            survey->doubted = OBJECT_GROUP_1;
    survey->group_owners = owners;
    return NULL;
}

static void include_vertices(const struct survey *survey, struct box *box, uint32_t pool,
                             uint32_t first, uint32_t end)
{
    spend(survey, end);
    for (uint32_t i = first; i < end; i++)
        box_include(box, vertex_read(survey, pool, i));
}

struct box *objects_measure(const struct survey *survey)
{
    const struct mesh_set *set = &survey->scenery;
    struct box *bounds = ARENA_NEW(survey->arena, struct box, survey->objects.count);
    for (size_t i = 0; i < survey->objects.count; i++)
        bounds[i] = box_empty();
    for (size_t i = 0; survey->roads && i < survey->road_records.count; i++) {
        const struct road *road = &survey->roads[i];
        if (road->owner != NO_OWNER)
            include_vertices(survey, &bounds[road->owner], road->positions, 0,
                             road->rows * road->columns);
    }
    for (size_t i = 0; set->has_pools && i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        const uint32_t owner = survey->group_owners[set->meshes.parent[run->mesh]];
        if (owner != NO_OWNER)
            include_vertices(survey, &bounds[owner], run->pool, run->lowest, run->pool_count);
    }
    return bounds;
}
