/* From descriptors to runs of faces, and from those to their vertices. */
#ifndef MODEL_RUNS_H
#define MODEL_RUNS_H

#include "model/records.h"
#include "model/strips.h"

enum run_state {
    RUN_EMPTY,
    RUN_FACES,
    RUN_BILLBOARDS,
    RUN_AUXILIARY, /* a pass that the references leave open */
    RUN_UNKNOWN,   /* of no known type, or outside the resource */
};

/* Faces of one kind, back to back. */
struct run {
    enum run_state state;
    uint32_t descriptor, mesh;
    const struct face_kind *kind; /* NULL for strips */
    uint32_t at, bytes, count;
    bool is_shared;     /* an earlier run has the same faces */
    struct face *faces; /* NULL until its indices are known */
    uint32_t pool, lowest, pool_count;
};

static inline size_t run_corners(const struct run *run)
{
    return run->kind ? run->kind->corners : 3;
}

/* Whether descriptors have a count for each type of face, instead of one type. */
bool has_count_per_type(const struct layout *layout);
/* Whether those types also differ in their pointers. */
bool has_own_pointers(const struct layout *layout);

/* The run of one type in such a descriptor. A type whose count is open has no faces. */
struct run run_of_type(struct survey *survey, uint32_t descriptor, const struct face_kind *kind);

/* The run of any other descriptor. */
struct run run_of_descriptor(struct survey *survey, uint32_t descriptor);

/* Reads and claims the runs of the set's descriptors. */
const char *runs_read(struct survey *survey, struct mesh_set *set);

/* A triangle has its last corner twice. */
static inline struct face face_read(struct span bytes, const struct face_kind *kind,
                                    const struct place *indices, uint64_t at)
{
    const size_t step = indices->step;
    const size_t last = (kind->corners - 1U) * step;
    at += (uint64_t)kind->indices_at + indices->offset;
    if (indices->width == 1 && span_has(bytes, at, last + 1)) {
        const uint8_t *stored = bytes.data + at;
        return (struct face){{stored[0], stored[step], stored[2 * step], stored[last]}};
    }
    return (struct face){{(uint16_t)span_uint(bytes, at, indices->width),
                          (uint16_t)span_uint(bytes, at + step, indices->width),
                          (uint16_t)span_uint(bytes, at + 2 * step, indices->width),
                          (uint16_t)span_uint(bytes, at + last, indices->width)}};
}

static inline bool face_is_proper(struct face face, size_t corners)
{
    const uint16_t *at = face.index;
    return (at[0] != at[1]) & (at[0] != at[2]) & (at[1] != at[2]) &
           ((corners == 3) | ((at[3] != at[0]) & (at[3] != at[1]) & (at[3] != at[2])));
}

static inline uint32_t face_highest(struct face face)
{
    return (uint32_t)max_size(max_size(face.index[0], face.index[1]),
                              max_size(face.index[2], face.index[3]));
}

/* Gives `faces` to each run whose indices are known. */
const char *faces_read(struct survey *survey, struct mesh_set *set);

/* Gives each such run its pool of vertices. Claims nothing. */
const char *pools_read(struct survey *survey, struct mesh_set *set);
void pools_claim(struct survey *survey, const struct mesh_set *set);

static inline uint32_t vertex_size(const struct model_format *format)
{
    return format->game == VR2_PC ? 16 : 6;
}

static inline struct vec3 vertex_read(const struct survey *survey, uint32_t pool, uint32_t index)
{
    const struct span bytes = survey->bytes;
    if (survey->format->game == VR2_PC) {
        const uint64_t at = pool + (uint64_t)index * 16;
        return (struct vec3){span_f32(bytes, at), span_f32(bytes, at + 4), span_f32(bytes, at + 8)};
    }
    /* Two vertices share twelve bytes: x0 y0 z0 z1 x1 y1. */
    const uint64_t at = pool + (uint64_t)(index / 2) * 12;
    const uint64_t odd = index % 2;
    return (struct vec3){span_s16(bytes, at + 8 * odd), span_s16(bytes, at + 2 + 8 * odd),
                         span_s16(bytes, at + 4 + 2 * odd)};
}

#endif
