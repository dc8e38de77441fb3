#include "model/survey.h"

#include "model/instances.h"
#include "model/leftovers.h"
#include "model/missed_types.h"
#include "model/objects.h"
#include "model/placement.h"
#include "model/roads.h"
#include "model/runs.h"

enum field open_among(const struct layout *layout, enum field first, enum field last)
{
    enum field open = NO_FIELD;
    for (enum field field = first; field <= last; field++)
        if (layout->of[field].standing == OPEN &&
            (!open || layout->of[field].obstacle > layout->of[open].obstacle))
            open = field;
    return open;
}

/* These three return whether the part can go on, and otherwise record why not. */
static bool fits(struct survey *survey, enum part part, enum field field, const char *misfit)
{
    if (misfit)
        survey->gaps[part] = (struct gap){field, misfit};
    return !misfit;
}

static bool knows_all(struct survey *survey, enum part part, enum field first, enum field last)
{
    const enum field open = open_among(survey->layout, first, last);
    if (open)
        survey->gaps[part] = (struct gap){open, NULL};
    return !open;
}

static bool knows(struct survey *survey, enum part part, enum field field)
{
    return knows_all(survey, part, field, field);
}

static bool read_table(struct survey *survey, enum part part, enum field pointer,
                       enum record record, struct records *table)
{
    return knows_all(survey, part, pointer, pointer + 1) && knows(survey, part, SIZE_OF + record) &&
           fits(survey, part, pointer, table_read(survey, pointer, record, table));
}

static bool read_lists(struct survey *survey, enum part part, enum field pointer,
                       const struct records *parents, enum record record, struct records *children)
{
    return knows_all(survey, part, pointer, pointer + 1) &&
           fits(survey, part, pointer, lists_read(survey, pointer, parents, record, children));
}

static void read_materials(struct survey *survey)
{
    const bool is_pc = survey->format->game == VR2_PC;
    if (knows_all(survey, PART_MATERIALS, ROOT_MAPPINGS, ROOT_MAPPING_COUNT) &&
        knows(survey, PART_MATERIALS, SIZE_OF + (is_pc ? RECORD_MATERIAL : RECORD_MAPPING)))
        fits(survey, PART_MATERIALS, is_pc ? ROOT_MATERIALS : ROOT_MAPPINGS, mappings_read(survey));
}

static void read_roads(struct survey *survey)
{
    if (!knows_all(survey, PART_ROADS, ROOT_ROADS, ROOT_ROAD_COUNT) ||
        !fits(survey, PART_ROADS, ROOT_ROADS, roads_read(survey)) || !survey->road_records.count)
        return;
    const bool has_owners = knows(survey, PART_ROADS, OBJECT_ROAD);
    const uint32_t *owners = has_owners ? road_owners_read(survey) : NULL;
    if (has_owners && !owners)
        fits(survey, PART_ROADS, OBJECT_ROAD, "the links from objects to roads are not one to one");
    for (size_t i = 0; i < survey->road_records.count; i++) {
        struct road *road = &survey->roads[i];
        const struct road_paint paint = road_paint_read(survey, road);
        road->owner = owners ? owners[i] : NO_OWNER;
        if (!open_among(survey->layout, ROAD_STREAMS, ROAD_STREAMS))
            road_paint_claim(survey, road, &paint);
        claim(survey->claims, road->colours,
              road->colours ? (uint64_t)road->rows * road->columns *
                                  place_of(survey->layout, ROAD_COLOURS)->value
                            : 0);
    }
}

static bool read_mesh_records(struct survey *survey)
{
    struct records *meshes = &survey->scenery.meshes;
    if (!survey->format->is_track)
        return read_table(survey, PART_MESHES, ROOT_MESHES, RECORD_MESH, meshes);
    if (is_known(survey->layout, ROOT_GROUP_COUNT) && !field_value(survey, ROOT_GROUP_COUNT, 0))
        return false;
    return read_table(survey, PART_MESHES, ROOT_GROUPS, RECORD_GROUP, &survey->groups) &&
           read_lists(survey, PART_MESHES, GROUP_MESHES, &survey->groups, RECORD_MESH, meshes) &&
           knows_all(survey, PART_MESHES, OBJECT_GROUP_1, OBJECT_GROUP_2) &&
           fits(survey, PART_MESHES, OBJECT_GROUP_1, group_owners_read(survey));
}

static bool knows_descriptors(struct survey *survey, enum part part)
{
    return knows_all(survey, part, MESH_DESCRIPTORS, MESH_DESCRIPTOR_COUNT) &&
           (has_count_per_type(survey->layout)
                ? knows_all(survey, part, FACES_OF_TYPE, COUNT_OF_TYPE + FACE_TYPES - 1)
                : knows_all(survey, part, DESCRIPTOR_FACES, DESCRIPTOR_TYPE));
}

static void read_runs(struct survey *survey)
{
    struct mesh_set *set = &survey->scenery;
    if (read_mesh_records(survey) && set->meshes.count &&
        read_lists(survey, PART_MESHES, MESH_DESCRIPTORS, &set->meshes, RECORD_DESCRIPTOR,
                   &set->descriptors) &&
        knows_descriptors(survey, PART_MESHES) &&
        fits(survey, PART_MESHES, MESH_DESCRIPTORS, runs_read(survey, set)) &&
        fits(survey, PART_MESHES, MESH_DESCRIPTORS,
             set->descriptors.count && !set->run_count && survey->format->kinds
                 ? "none of its face lists has a face"
                 : NULL))
        fits(survey, PART_LOCAL_SPRITES, MESH_DESCRIPTORS, billboards_read(survey));
}

static void read_instance_lists(struct survey *survey)
{
    read_lists(survey, PART_PROPS, OBJECT_PROPS, &survey->objects, RECORD_PROP, &survey->props);
    read_lists(survey, PART_RUNTIME_SPRITES, OBJECT_SPRITES, &survey->objects, RECORD_SPRITE,
               &survey->sprites);
}

static void read_vertices(struct survey *survey, enum part part, struct mesh_set *set)
{
    if (set->run_count && fits(survey, part, MESH_DESCRIPTORS, faces_read(survey, set)) &&
        knows(survey, part, VERTICES) && fits(survey, part, VERTICES, pools_read(survey, set)))
        pools_claim(survey, set);
}

static void read_instances(struct survey *survey)
{
    read_vertices(survey, PART_PROPS, &survey->prop_meshes);
    if (survey->prop_meshes.has_pools &&
        knows_all(survey, PART_PROPS, PROP_MATRIX, PROP_POSITION) &&
        !matrices_are_orthogonal(survey, PROP_MATRIX, &survey->props))
        fits(survey, PART_PROPS, PROP_MATRIX, "the matrices are no rotations");
    if (survey->sprites.count && knows(survey, PART_RUNTIME_SPRITES, SPRITE_BILLBOARD) &&
        fits(survey, PART_RUNTIME_SPRITES, SPRITE_BILLBOARD, runtime_billboards_read(survey)) &&
        knows(survey, PART_RUNTIME_SPRITES, SPRITE_POSITION))
        knows(survey, PART_RUNTIME_SPRITES, BILLBOARD_SIZE);
    if (survey->billboards.count &&
        knows_all(survey, PART_LOCAL_SPRITES, PLACEMENTS, PLACEMENT_COUNT) &&
        fits(survey, PART_LOCAL_SPRITES, PLACEMENTS, placements_read(survey)))
        knows(survey, PART_LOCAL_SPRITES, BILLBOARD_SIZE);
}

static void read_placement(struct survey *survey)
{
    car_parts_read(survey);
    if (knows_all(survey, PART_PLACEMENT, MESH_MATRIX, MESH_TRANSLATION))
        fits(survey, PART_PLACEMENT, MESH_TRANSLATION, car_parts_place(survey));
}

static struct survey *survey_new(struct arena *arena, const struct model_format *format,
                                 const struct layout *layout, struct span bytes)
{
    struct survey *survey = ARENA_NEW(arena, struct survey, 1);
    *survey = (struct survey){arena, format, layout, bytes, .claims = claims_new(arena, bytes)};
    /* A root of no stated length reaches at least to the last field that is known. */
    uint32_t length = format_leaves_open(format, ROOT_OBJECTS)
                          ? format->stated_bytes[RECORD_ROOT].to
                          : record_size(layout, RECORD_ROOT);
    for (enum field field = ROOT_OBJECTS; field <= ROOT_CLUTS; field++)
        length = (uint32_t)max_size(length, place_end(place_of(layout, field)));
    claim(survey->claims, 0, length);
    return survey;
}

struct survey *survey_materials(struct arena *arena, const struct model_format *format,
                                const struct layout *layout, struct span bytes)
{
    struct survey *survey = survey_new(arena, format, layout, bytes);
    if (format_has(format, ROOT_MAPPINGS))
        read_materials(survey);
    return survey;
}

/* False without the objects, on which all the rest of a track depends. */
static bool read_objects_and_roads(struct survey *survey)
{
    if (!read_table(survey, PART_OBJECTS, ROOT_OBJECTS, RECORD_OBJECT, &survey->objects))
        return false;
    read_roads(survey);
    return true;
}

struct survey *survey_roads(struct arena *arena, const struct model_format *format,
                            const struct layout *layout, struct span bytes)
{
    struct survey *survey = survey_materials(arena, format, layout, bytes);
    if (format->is_track)
        read_objects_and_roads(survey);
    return survey;
}

struct survey *survey_scene(struct arena *arena, const struct model_format *format,
                            const struct layout *layout, struct span bytes)
{
    struct survey *survey = survey_materials(arena, format, layout, bytes);
    if (format->is_track && !read_objects_and_roads(survey))
        return survey;
    if (format_has(format, OBJECT_PROPS))
        read_instance_lists(survey);
    read_runs(survey);
    if (survey->props.count && knows_descriptors(survey, PART_PROPS) &&
        knows(survey, PART_PROPS, PROP_MESH))
        fits(survey, PART_PROPS, PROP_MESH, prop_meshes_read(survey));
    read_vertices(survey, PART_MESHES, &survey->scenery);
    read_instances(survey);
    /* Last, since only the data around these two tables caps the size of their records. */
    if (format_has(format, ROOT_MATERIALS)) {
        read_materials(survey);
        read_table(survey, PART_ROAD_MAP, ROOT_ROAD_MAP, RECORD_ROAD_MAP, &survey->road_map);
    }
    const enum field short_count = survey->scenery.has_pools ? count_that_stops_short(survey) : 0;
    if (short_count)
        fits(survey, PART_MESHES, short_count, "its lists go on past their counts");
    const enum field missed = survey->scenery.has_pools ? type_that_is_missed(survey) : NO_FIELD;
    survey->doubted = missed ? missed : survey->doubted;
    if (!format->is_track && survey->scenery.has_pools)
        read_placement(survey);
    return survey;
}
