/* Third stage: which pointer leads to the vertices,
 * judged by the shapes that the faces then make. */
#include "layout/mesh_stages.h"

enum { SAMPLED_FACES = 3000, TELLING_POOL = 6, DIGESTED_BYTES = 2048 };

static const double least_shape = 0.2;
static const double least_margin = 0.1;

/* Sums over faces, as they are and with their corners drawn by lot from the same pool. */
struct shape {
    size_t faces, solid, unit_length;
    size_t compared, pairs, smooth, smooth_by_lot;
    double shortness;
};

struct vec3 read_vertex(struct span bytes, enum vertex_format format, uint32_t pool, uint32_t index)
{
    if (format == VERTICES_FLOAT) {
        const uint64_t at = pool + (uint64_t)index * 16;
        return (struct vec3){span_f32(bytes, at), span_f32(bytes, at + 4), span_f32(bytes, at + 8)};
    }
    /* Two vertices share twelve bytes: x0 y0 z0 z1 x1 y1. */
    const uint64_t at = pool + (uint64_t)(index / 2) * 12;
    if (index % 2 == 0)
        return (struct vec3){span_s16(bytes, at), span_s16(bytes, at + 2), span_s16(bytes, at + 4)};
    return (struct vec3){span_s16(bytes, at + 8), span_s16(bytes, at + 10),
                         span_s16(bytes, at + 6)};
}

uint64_t vertex_bytes(enum vertex_format format, uint32_t count)
{
    return (uint64_t)count * (format == VERTICES_FLOAT ? 16 : 6);
}

struct box mesh_bounds(struct solver *solver, const struct mesh_set *set, const struct mesh *mesh,
                       const struct transform *transform)
{
    struct box bounds = box_empty();
    for (const struct run *run = &set->runs[mesh->first_run];
         run < &set->runs[mesh->first_run + mesh->run_count]; run++) {
        if (run->state != RUN_DRAWN)
            continue;
        solver_spend(solver, run->count);
        for (uint32_t i = 0; i < run->count; i++) {
            for (size_t k = 0; k < run_corners(run); k++) {
                const struct vec3 point = read_vertex(solver->bytes, set->vertex_format, run->pool,
                                                      run->faces[i].index[k]);
                box_include(&bounds, transform ? transform_point(transform, point) : point);
            }
        }
    }
    return bounds;
}

bool vertices_apply(struct solver *solver, struct mesh_set *set, const struct mesh_layout *layout)
{
    for (const struct mesh *mesh = set->meshes; mesh < set->meshes + set->mesh_count; mesh++) {
        struct run *const runs = &set->runs[mesh->first_run];
        uint32_t most = 0;
        for (struct run *run = runs; run < runs + mesh->run_count; run++) {
            if (run->state != RUN_DRAWN)
                continue;
            run->pool = solver_read(solver, layout->pool_in_descriptor ? run->descriptor : mesh->at,
                                    layout->pool);
            run->pool_count = 0;
            for (uint32_t i = 0; i < run->count; i++)
                run->pool_count =
                    (uint32_t)max_size(run->pool_count, face_highest(run->faces[i]) + 1);
            solver_spend(solver, 1 + run->count / 4);
            if (!run->pool || !span_has(solver->bytes, run->pool,
                                        vertex_bytes(set->vertex_format, run->pool_count)))
                return false;
            most = run->pool_count > most ? run->pool_count : most;
        }
        for (struct run *run = runs; run < runs + mesh->run_count && !layout->pool_in_descriptor;
             run++)
            run->pool_count = most;
    }
    return true;
}

/* False if a vertex is no number. */
static bool read_corners(const struct solver *solver, const struct mesh_set *set,
                         const struct run *run, struct face face, struct vec3 p[4])
{
    bool sane = true;
    for (size_t k = 0; k < 4; k++) {
        p[k] = read_vertex(solver->bytes, set->vertex_format, run->pool, face.index[k]);
        sane &= vec3_is_sane(p[k]);
    }
    return sane;
}

static struct face draw_by_lot(uint64_t lot, uint32_t pool_count)
{
    struct face face;
    do {
        lot = digest_add(lot, lot);
        for (size_t k = 0; k < 4; k++)
            face.index[k] = (uint16_t)((lot >> 16 * k & 0xFFFF) * pool_count >> 16);
    } while (!face_is_proper(face, 4));
    return face;
}

static double perimeter(const struct vec3 p[4])
{
    return vec3_length(vec3_sub(p[0], p[1])) + vec3_length(vec3_sub(p[1], p[2])) +
           vec3_length(vec3_sub(p[2], p[0]));
}

/* Whether the next triangle lies like this one: a quad's other half, else the face before it. */
static bool is_smooth(const struct vec3 p[4], size_t corners, struct vec3 *previous)
{
    const struct vec3 first = face_normal(p[0], p[1], p[2]);
    const struct vec3 second = corners == 4 ? face_normal(p[2], p[1], p[3]) : *previous;
    *previous = first;
    return vec3_dot(first, second) > 0.5 * vec3_length(first) * vec3_length(second);
}

/* A real face joins vertices that are near each other, and a real surface is mostly smooth. */
static void score_run(struct solver *solver, const struct mesh_set *set, const struct run *run,
                      struct shape *shape)
{
    const double unit = set->vertex_format == VERTICES_FLOAT ? 1 : 4096;
    const size_t corners = run_corners(run);
    struct vec3 previous = {0};
    struct vec3 previous_by_lot = {0};
    solver_spend(solver, 2 * (size_t)run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        struct vec3 p[4];
        struct vec3 drawn[4];
        if (!face_is_proper(run->faces[i], corners))
            continue;
        shape->faces++;
        if (!read_corners(solver, set, run, run->faces[i], p) ||
            vec3_length(face_normal(p[0], p[1], p[2])) < 1e-12)
            continue;
        shape->solid++;
        shape->unit_length +=
            fabs(vec3_length(p[0]) / unit - 1) < 0.02 && fabs(vec3_length(p[1]) / unit - 1) < 0.02;
        if (run->pool_count < 4 ||
            !read_corners(solver, set, run, draw_by_lot(shape->faces, run->pool_count), drawn))
            continue;
        if (run->pool_count >= TELLING_POOL) {
            shape->shortness +=
                (perimeter(drawn) - perimeter(p)) / (perimeter(drawn) + perimeter(p));
            shape->compared++;
        }
        shape->pairs += corners == 4 || vec3_largest(previous) > 0;
        shape->smooth += is_smooth(p, corners, &previous);
        shape->smooth_by_lot += is_smooth(drawn, corners, &previous_by_lot);
    }
}

/* From 0, for no better than by lot, to 1. Negative for what cannot be vertices: flat data, NaNs,
 * or normals. */
static double score_shape(struct solver *solver, const struct mesh_set *set)
{
    struct shape shape = {0};
    for (size_t i = 0; i < set->run_count && shape.faces < SAMPLED_FACES; i++)
        if (set->runs[i].state == RUN_DRAWN)
            score_run(solver, set, &set->runs[i], &shape);
    if (4 * shape.solid < 3 * shape.faces || mostly(shape.unit_length, shape.solid))
        return -1;
    /* Meshes too small to tell leave the matter to the other evidence. */
    const double samples = (double)(shape.compared + shape.pairs);
    if (samples == 0)
        return least_shape;
    const double shortness = fmin((double)shape.compared, 4 * shape.shortness);
    const double smoothness =
        (double)shape.pairs * share(shape.smooth - min_size(shape.smooth, shape.smooth_by_lot),
                                    shape.pairs - shape.smooth_by_lot);
    /* Less what luck alone could give so few samples. */
    return fmax(0, (shortness + smoothness) / samples - 1 / sqrt(samples));
}

static bool uses_first_vertex(const struct run *run)
{
    for (uint32_t i = 0; i < run->count; i++)
        for (size_t k = 0; k < 4; k++)
            if (run->faces[i].index[k] == 0)
                return true;
    return false;
}

/* Also refuses a stray constant, which would hand unrelated meshes the same vertices. */
static bool pools_fit(struct solver *solver, const struct mesh_set *set,
                      const struct column *pointers, bool in_descriptor, uint64_t *digest)
{
    const size_t mark = solver->journal_length;
    size_t owners = 0;
    size_t pools = 0;
    size_t i = 0;
    for (uint32_t last_owner = UINT32_MAX; i < set->run_count; i++) {
        const struct run *run = &set->runs[i];
        if (run->state != RUN_DRAWN)
            continue;
        if (vertex_bytes(set->vertex_format, run->pool_count) >
            pointers->room[in_descriptor ? i : run->mesh])
            break;
        pools += solver_claim(solver, run->pool, 1);
        if (!run->shared && run->mesh != last_owner && uses_first_vertex(run)) {
            last_owner = run->mesh;
            owners++;
        }
        /* By content, since a second copy of the vertices is the same answer. */
        const uint64_t bytes =
            min_size((size_t)vertex_bytes(set->vertex_format, run->pool_count), DIGESTED_BYTES);
        for (uint64_t at = 0; at + 4 <= bytes; at += 4)
            *digest = digest_add(*digest, span_u32(solver->bytes, run->pool + at));
        solver_spend(solver, (size_t)bytes / 16);
    }
    solver_undo(solver, mark);
    return i == set->run_count && 3 * pools > owners;
}

bool vertices_solve(struct solver *solver, const struct mesh_format *format, struct mesh_set *set,
                    struct mesh_layout *layout, struct error *why)
{
    struct ballot ballot = {0};
    struct mesh_layout tried = *layout;
    for (size_t in_descriptor = 0; in_descriptor < 2; in_descriptor++) {
        const uint32_t mesh_stride =
            layout->depth > 1 ? layout->links[0].shape.stride : layout->top.stride;
        struct records holders = {
            .count = in_descriptor ? set->run_count : set->mesh_count,
            .stride = in_descriptor ? layout->links[layout->depth - 1].shape.stride : mesh_stride};
        holders.at = ARENA_NEW(solver->scratch, uint32_t, holders.count);
        for (size_t i = 0; i < holders.count; i++)
            holders.at[i] = in_descriptor ? set->runs[i].descriptor : set->meshes[i].at;
        const struct columns pointers = solver_pointers(solver, &holders);
        for (size_t i = 0; i < pointers.count; i++) {
            uint64_t digest = 0;
            tried.pool = pointers.items[i].field;
            tried.pool_in_descriptor = in_descriptor;
            if (!vertices_apply(solver, set, &tried) ||
                !pools_fit(solver, set, &pointers.items[i], in_descriptor, &digest))
                continue;
            const double shape = score_shape(solver, set);
            const double likeness = shape >= least_shape ? shape : 0;
            if (shape >= 0 &&
                ballot_offer(&ballot,
                             format->judge ? format->judge(solver, set, likeness, format->context)
                                           : likeness,
                             digest))
                *layout = tried;
        }
    }
    layout->pool_margin = ballot_margin(&ballot);
    return ballot_decide(&ballot, least_margin, "the vertices", why) &&
           vertices_apply(solver, set, layout);
}
