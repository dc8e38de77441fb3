/*
 * Finds meshes whose fields are unstated: lists lead to descriptors, a descriptor to a run of
 * faces, and a pointer in the mesh or the descriptor to the vertices.
 */
#ifndef LAYOUT_MESH_H
#define LAYOUT_MESH_H

#include "asset/geometry.h"
#include "layout/lists.h"

/* The size of an auxiliary pass is unstated. It counts for this much, so that a layout that reaches
 * it wins. */
enum { AUXILIARY_BYTES = 1 };

enum { MOST_LEVELS = 2, INDEX_GROUPS = 2, KEPT_READINGS = 12 };

/* A PlayStation face record. Kinds of one group store their indices alike. */
struct packet_kind {
    uint8_t type, size, corners, group;
    uint8_t indices_at;     /* 0 where that is unstated */
    uint8_t uv_at, uv_step; /* 0 where there are none, or that is unstated */
};

enum vertex_format { VERTICES_PAIRED, VERTICES_FLOAT };

enum run_state {
    RUN_EMPTY,
    RUN_DRAWN,
    RUN_AUXILIARY, /* a pass that the references leave open */
    RUN_UNKNOWN,   /* of no known type, or with indices that did not resolve */
};

/* The fourth index of a triangle repeats the third. */
struct face {
    uint16_t index[4];
};

/* The faces of one descriptor. */
struct run {
    enum run_state state;
    uint32_t descriptor, mesh;
    const struct packet_kind *kind; /* NULL for strips */
    uint32_t at, bytes, count;
    bool shared; /* an earlier run has the same faces */
    struct face *faces;
    uint32_t pool, pool_count;
};

struct mesh {
    uint32_t at;
    uint32_t top; /* the index of the record that the search started from */
    size_t first_run, run_count;
};

struct mesh_set {
    struct mesh *meshes;
    struct run *runs;
    size_t mesh_count, run_count;
    enum vertex_format vertex_format;
};

struct mesh_format {
    const struct packet_kind *kinds;
    size_t kind_count;
    uint8_t auxiliary_type;
    /* Instead of kinds, for descriptors whose fields are stated: fills in the run of its
     * descriptor. */
    void (*read_run)(struct solver *solver, struct run *run, bool with_faces);
    enum vertex_format vertex_format;
    /* Scores candidate vertices by the format's own bounds, given their `shape` score. Optional. */
    double (*judge)(struct solver *solver, const struct mesh_set *set, double shape, void *context);
    void *context;
};

/* Where the values of a face's corners are: the first at `offset`, the others `step` apart. */
struct spread {
    uint8_t offset, step, width;
};

/* One reading of every unstated field. */
struct mesh_layout {
    struct records top;
    uint32_t tag; /* the caller's own name for this choice of `top` */
    struct list_link links[MOST_LEVELS];
    size_t depth;
    struct field type, count, packets;
    size_t bytes; /* of faces that it explains */
    struct spread indices[INDEX_GROUPS];
    double index_margins[INDEX_GROUPS];
    struct field pool;
    bool pool_in_descriptor;
    double pool_margin;
};

/* A layout, applied. */
struct mesh_result {
    struct mesh_layout layout;
    struct records levels[MOST_LEVELS + 1];
    struct mesh_set set;
};

struct mesh_search {
    const struct mesh_format *format;
    struct mesh_layout kept[KEPT_READINGS]; /* those that explain most, best first */
    size_t kept_count;
    struct mesh_result result; /* the winner */
};

/* Adds the readings that start from `top`.
 * May be called for several guesses at `top` and `shapes`. */
void mesh_search_from(struct solver *solver, struct mesh_search *search, struct records top,
                      uint32_t tag, const struct list_shape *shapes, size_t depth);

/* Takes the readings through indices and vertices. Claims and reports the winner, and fills
 * `result`.
 */
bool mesh_search_finish(struct solver *solver, struct mesh_search *search, struct error *why);

/* Reads and claims further mesh records with the winning layout. False if one does not fit it. */
bool mesh_read_more(struct solver *solver, const struct mesh_search *search,
                    const struct records *meshes, struct mesh_set *set);

/* Fills in one run, but for its faces. */
void mesh_read_run(struct solver *solver, const struct mesh_format *format,
                   const struct mesh_layout *layout, struct run *run);

/*
 * Where a true count is in no candidate field, a stray constant can pass for it and give part of a
 * model. Call this last: it fails if lists go on past their counts, or runs were left out.
 */
bool mesh_check_whole(struct solver *solver, const struct mesh_search *search, struct error *why);

struct vec3 read_vertex(struct span bytes, enum vertex_format format, uint32_t pool,
                        uint32_t index);
uint64_t vertex_bytes(enum vertex_format format, uint32_t count);

static inline size_t run_corners(const struct run *run)
{
    return run->kind ? run->kind->corners : 3;
}

/* The bounds of the vertices that a mesh's faces use, under `transform` unless that is NULL. */
struct box mesh_bounds(struct solver *solver, const struct mesh_set *set, const struct mesh *mesh,
                       const struct transform *transform);

#endif
