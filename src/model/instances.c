#include "model/instances.h"

#include "base/limits.h"
#include "model/runs.h"

struct vec3 position_read(struct span bytes, uint64_t at)
{
    return (struct vec3){span_s16(bytes, at), span_s16(bytes, at + 2), span_s16(bytes, at + 4)};
}

const char *prop_meshes_read(struct survey *survey)
{
    const uint32_t size = record_size(survey->layout, RECORD_MESH);
    struct mesh_set *set = &survey->prop_meshes;
    set->meshes = (struct records){ARENA_NEW(survey->arena, uint32_t, survey->props.count), NULL,
                                   survey->props.count};
    for (size_t i = 0; i < survey->props.count; i++) {
        const uint32_t at = set->meshes.at[i] = field_value(survey, PROP_MESH, survey->props.at[i]);
        if (at < record_size(survey->layout, RECORD_ROOT) || !span_has(survey->bytes, at, size))
            return "a prop's mesh lies outside the resource";
        claim(survey->claims, at, size);
    }
    const char *misfit =
        lists_read(survey, MESH_DESCRIPTORS, &set->meshes, RECORD_DESCRIPTOR, &set->descriptors);
    return misfit ? misfit : runs_read(survey, set);
}

const char *billboards_read(struct survey *survey)
{
    const struct mesh_set *set = &survey->scenery;
    size_t total = 0;
    for (size_t i = 0; i < set->run_count; i++)
        total += set->runs[i].state == RUN_BILLBOARDS ? set->runs[i].count : 0;
    if (total > LIMIT_RECORDS)
        return too_many_records;
    struct records *found = &survey->billboards;
    *found = (struct records){ARENA_NEW(survey->arena, uint32_t, total),
                              ARENA_NEW(survey->arena, uint32_t, total), 0};
    for (size_t i = 0; i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        for (uint32_t k = 0; run->state == RUN_BILLBOARDS && k < run->count; k++) {
            found->at[found->count] = run->at + k * BILLBOARD_BYTES;
            found->parent[found->count++] = run->mesh;
        }
    }
    return NULL;
}

static bool is_local_billboard(const struct survey *survey, uint32_t at)
{
    size_t i = 0;
    while (i < survey->billboards.count && survey->billboards.at[i] != at)
        i++;
    spend(survey, i / 8);
    return i < survey->billboards.count;
}

static uint32_t billboard_of_descriptor(struct survey *survey, uint32_t descriptor)
{
    const struct model_format *format = survey->format;
    const struct run run =
        has_count_per_type(survey->layout)
            ? run_of_type(survey, descriptor, &format->kinds[format->kind_count - 1])
            : run_of_descriptor(survey, descriptor);
    return run.state == RUN_BILLBOARDS ? run.at : 0;
}

const char *runtime_billboards_read(struct survey *survey)
{
    const bool is_indirect = choice_of(survey->layout, SPRITE_BILLBOARD) == CHOICE_INDIRECT;
    const struct records found = {ARENA_NEW(survey->arena, uint32_t, survey->sprites.count), NULL,
                                  survey->sprites.count};
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t target = field_value(survey, SPRITE_BILLBOARD, survey->sprites.at[i]);
        const uint32_t at = found.at[i] =
            is_indirect ? billboard_of_descriptor(survey, target) : target;
        if (claim_array(survey->claims, at, BILLBOARD_BYTES) == CLASH &&
            !is_local_billboard(survey, at))
            return "a runtime sprite's picture lies outside the resource, or on other data";
    }
    survey->runtime_billboards = found;
    return NULL;
}

const struct records *placement_holders(const struct survey *survey)
{
    const enum record record = place_of(survey->layout, PLACEMENTS)->form.record;
    return record == RECORD_OBJECT  ? &survey->objects
           : record == RECORD_GROUP ? &survey->groups
                                    : &survey->scenery.meshes;
}

uint32_t billboard_owner(const struct survey *survey, size_t billboard)
{
    return survey
        ->group_owners[survey->scenery.meshes.parent[survey->billboards.parent[billboard]]];
}

static uint32_t holder_of(const struct survey *survey, size_t billboard)
{
    const struct records *holders = placement_holders(survey);
    const uint32_t mesh = survey->billboards.parent[billboard];
    return holders == &survey->objects  ? billboard_owner(survey, billboard)
           : holders == &survey->groups ? survey->scenery.meshes.parent[mesh]
                                        : mesh;
}

const char *placements_read(struct survey *survey)
{
    const struct records *holders = placement_holders(survey);
    struct records found;
    if (place_of(survey->layout, PLACEMENT_COUNT)->form.record !=
        place_of(survey->layout, PLACEMENTS)->form.record)
        return "the count lies in another record than its pointer";
    const char *misfit = lists_read(survey, PLACEMENTS, holders, RECORD_PLACEMENT, &found);
    if (misfit)
        return misfit;
    /* A holder's placements pair with its billboards in order. */
    uint32_t *firsts = ARENA_NEW(survey->arena, uint32_t, holders->count);
    for (size_t i = survey->billboards.count; i-- > 0;)
        if (holder_of(survey, i) != NO_OWNER)
            firsts[holder_of(survey, i)] = (uint32_t)i;
    spend(survey, survey->billboards.count);
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t holder = found.parent[i];
        const uint32_t billboard = found.parent[i] = firsts[holder]++;
        if (billboard >= survey->billboards.count || holder_of(survey, billboard) != holder)
            return "there are more positions than sprites";
    }
    const size_t surplus = survey->billboards.count - found.count;
    if (surplus > 1 && share(surplus, survey->billboards.count) > GOING_ON_SHARE)
        return "many sprites have no position";
    survey->placements = found;
    return NULL;
}
