/*
 * The survey of a scene: its records as one layout finds them.
 *
 * Each record reader in this folder adds to a survey. It returns NULL, or a misfit: a clause that
 * says how the bytes contradict the layout. The solver tries candidates through the same readers.
 */
#ifndef MODEL_RECORDS_H
#define MODEL_RECORDS_H

#include "model/claims.h"
#include "model/format.h"
#include "model/tuning.h"

#define NO_OWNER UINT32_MAX

/* Records of one kind, wherever they lie. */
struct records {
    uint32_t *at;
    uint32_t *parent; /* the index of the record that holds each, if any does */
    size_t count;
};

/* Lists lead from meshes to descriptors, and descriptors to runs of faces. */
struct mesh_set {
    struct records meshes, descriptors;
    struct run *runs; /* in the order of their meshes */
    size_t run_count;
    size_t *first_runs; /* for each mesh, and one more for the end */
    bool has_pools;
};

/* The parts of a survey that can each fail alone. */
enum part {
    PART_OBJECTS,
    PART_MATERIALS,
    PART_ROAD_MAP,
    PART_ROADS,
    PART_MESHES,
    PART_PLACEMENT,
    PART_PROPS,
    PART_RUNTIME_SPRITES,
    PART_LOCAL_SPRITES,
    PART_KINDS
};

/* What stopped a part: `field` is open, or else it leads to `misfit`. */
struct gap {
    enum field field;
    const char *misfit;
};

struct survey {
    struct arena *arena;
    const struct model_format *format;
    const struct layout *layout;
    struct span bytes; /* from the root, which pointers count from */
    struct claims *claims;
    struct gap gaps[PART_KINDS];
    enum field doubted; /* one that this scene would have answered differently, or NO_FIELD */
    uint64_t trace;     /* a digest of every value that was read through a field */

    struct records objects, road_records, groups, mapping_records, road_map;
    struct records props, sprites, billboards, runtime_billboards, placements;
    struct mesh_set scenery, prop_meshes; /* a car's meshes are its scenery */
    struct mapping *mappings;             /* for each mapping record */
    struct road *roads;                   /* for each road record */
    uint32_t *group_owners;
    struct part_of_car *car_parts; /* for each mesh */
};

extern const char too_many_records[], too_many_triangles[], too_many_materials[];

/* How many records usually fail an expectation, at most. */
static inline size_t most_strays(size_t total)
{
    return (size_t)(STRAY_SHARE * (double)total);
}

static inline bool mostly(size_t passing, size_t total)
{
    return total - passing <= most_strays(total);
}

static inline double share(size_t part, size_t total)
{
    return total ? (double)part / (double)total : 0;
}

static inline uint64_t digest_add(uint64_t digest, uint64_t value)
{
    digest = (digest + value + 1) * 0x9E3779B97F4A7C15U;
    return digest ^ digest >> 29;
}

static inline void spend(const struct survey *survey, size_t steps)
{
    survey->claims->steps += steps;
}

/* The number in one record. A field that is nowhere reads as 0. */
static inline uint32_t field_value(struct survey *survey, enum field field, uint64_t record)
{
    const struct answer *answer = &survey->layout->of[field];
    const struct place *place = &answer->place;
    const uint32_t value =
        place->width ? span_uint(survey->bytes, record + place->offset, place->width) : 0;
    for (size_t i = 0; i < answer->equal_count; i++)
        if (span_uint(survey->bytes, record + answer->equals[i].offset, answer->equals[i].width) !=
            value)
            survey->doubted = field;
    survey->trace = digest_add(survey->trace, value);
    spend(survey, 1);
    return value;
}

/* The index of the record at `at` in a table, or NO_OWNER. */
uint32_t table_index(const struct records *table, uint32_t stride, uint32_t at);

/* Reads and claims a table of the root. */
const char *table_read(struct survey *survey, enum field pointer, enum record record,
                       struct records *table);

/* Reads and claims the list of each parent. A shared list gives its records again. */
const char *lists_read(struct survey *survey, enum field pointer, const struct records *parents,
                       enum record record, struct records *children);

/* Whether the list of one parent is not empty, and lies on unexplained bytes. */
bool list_is_unexplained(struct survey *survey, enum field pointer, uint32_t parent,
                         enum record record);

#endif
