/* Where a face keeps its vertex indices, judged by the surface that they make. */
#include "model/solve/questions.h"

#include "model/runs.h"

/* No PlayStation mesh has more vertices. Edges are told apart by the low bits of their ends. */
enum { MOST_VERTICES = 4096, EDGE_BITS = 7 };

/* A mark holds the number of the walk that last set it, so nothing is ever cleared. */
struct marks {
    uint32_t walk;
    uint32_t vertices[MOST_VERTICES];
    uint32_t edges[1 << 2 * EDGE_BITS];
};

struct walk {
    struct marks *marks;
    uint32_t number, used, lowest, highest;
    double score;
};

static struct walk walk_start(struct marks *marks)
{
    return (struct walk){.marks = marks, .number = ++marks->walk, .lowest = UINT32_MAX};
}

static uint32_t *edge_mark(struct marks *marks, uint32_t from, uint32_t to)
{
    const uint32_t mask = (1U << EDGE_BITS) - 1;
    return &marks->edges[(from & mask) << EDGE_BITS | (to & mask)];
}

/* Without a branch, since a wrong candidate gives random edges. */
static inline int walk_edge(struct walk *walk, uint32_t from, uint32_t to)
{
    struct marks *marks = walk->marks;
    const bool is_new = marks->vertices[from] != walk->number;
    const bool is_repeated = *edge_mark(marks, from, to) == walk->number;
    const bool is_reversed = *edge_mark(marks, to, from) == walk->number;
    *edge_mark(marks, from, to) = marks->vertices[from] = walk->number;
    walk->used += is_new;
    walk->lowest = (uint32_t)min_size(walk->lowest, from);
    walk->highest = (uint32_t)max_size(walk->highest, from);
    return is_new - is_repeated + 2 * (is_reversed & !is_repeated);
}

/* A real face brings new vertices, or walks its neighbours' edges in the opposite direction. */
static inline void walk_face(struct walk *walk, struct face face, size_t corners)
{
    const uint16_t *at = face.index;
    if (!face_is_proper(face, corners) || face_highest(face) >= MOST_VERTICES)
        return;
    int points = walk_edge(walk, at[0], at[1]);
    points += walk_edge(walk, at[1], at[3]);
    if (corners == 4)
        points += walk_edge(walk, at[3], at[2]);
    points += walk_edge(walk, at[2], at[0]);
    walk->score += points / (double)corners;
}

/* Real indices also use most of their range. */
static double walk_score(const struct walk *walk)
{
    return walk->used ? walk->score * share(walk->used, walk->highest - walk->lowest + 1) : 0;
}

static bool is_asked(const struct trial *trial, const struct run *run)
{
    return run->state == RUN_FACES && run->kind->indices == trial->question->fields[0];
}

static void walk_run(struct trial *trial, struct walk *walk, const struct run *run,
                     uint64_t *digest)
{
    /* Copies, which the compiler can see that no mark changes. */
    const struct place indices = *tried(trial, run->kind->indices);
    const struct face_kind kind = *run->kind;
    struct walk own = *walk;
    spend(trial->survey, 2 * (size_t)run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        const struct face face =
            face_read(trial->survey->bytes, &kind, &indices, run->at + i * kind.size);
        walk_face(&own, face, kind.corners);
        *digest =
            digest_add(*digest, face.index[0] | (uint64_t)face.index[1] << 16 |
                                    (uint64_t)face.index[2] << 32 | (uint64_t)face.index[3] << 48);
    }
    *walk = own;
}

/* The runs of a mesh may share its vertices, or each have their own. */
static double score_mesh(struct trial *trial, const struct mesh_set *set, size_t mesh,
                         uint64_t *digest)
{
    const struct run *const first = &set->runs[set->first_runs[mesh]];
    const struct run *const end = &set->runs[set->first_runs[mesh + 1]];
    double apart = 0;
    for (const struct run *run = first; run < end; run++) {
        if (!is_asked(trial, run))
            continue;
        struct walk walk = walk_start(trial->notes);
        walk_run(trial, &walk, run, digest);
        apart += walk_score(&walk);
    }
    struct walk walk = walk_start(trial->notes);
    for (const struct run *run = first; run < end; run++)
        if (run->faces)
            walk_run(trial, &walk, run, &(uint64_t){0});
    walk.score = 0;
    for (const struct run *run = first; run < end; run++)
        if (is_asked(trial, run))
            walk_run(trial, &walk, run, digest);
    return fmax(apart, walk_score(&walk));
}

/* Visits the first meshes with such faces, and returns how many they have. Judges if asked to. */
static size_t visit_meshes(struct trial *trial, struct evidence *evidence)
{
    const struct mesh_set *sets[] = {&trial->survey->scenery, &trial->survey->prop_meshes};
    size_t faces = 0;
    size_t meshes = 0;
    for (size_t s = 0; s < COUNT_OF(sets); s++) {
        for (size_t mesh = 0; sets[s]->run_count && mesh < sets[s]->meshes.count &&
                              faces < SAMPLE_RECORDS && meshes < SAMPLE_RECORDS / 4;
             mesh++) {
            const size_t before = faces;
            for (size_t i = sets[s]->first_runs[mesh]; i < sets[s]->first_runs[mesh + 1]; i++)
                if (is_asked(trial, &sets[s]->runs[i]) && !sets[s]->runs[i].is_shared)
                    faces += sets[s]->runs[i].count;
            meshes += faces > before;
            if (evidence && faces > before)
                evidence->score += score_mesh(trial, sets[s], mesh, &evidence->digest);
        }
    }
    return faces;
}

static bool prepare(struct trial *trial)
{
    if (trial->survey->gaps[PART_MESHES].misfit == too_many_triangles)
        return false;
    trial->cases = (double)visit_meshes(trial, NULL);
    trial->notes = trial->cases > 0 ? ARENA_NEW(trial->survey->arena, struct marks, 1) : NULL;
    return trial->cases > 0;
}

static const char *screen_tail(struct trial *trial, enum field field)
{
    const struct place *place = tried(trial, field);
    return place->offset == 0 && place->step == place->width
               ? NULL
               : "the indices are stated to start the tail";
}

static struct evidence judge(struct trial *trial)
{
    struct evidence evidence = {0};
    visit_meshes(trial, &evidence);
    return evidence.score > 0 ? evidence : objection("its faces make no surface");
}

const struct question quad_indices = {{QUAD_INDICES}, prepare, .judge = judge};
const struct question triangle_indices = {{TRIANGLE_INDICES}, prepare, .judge = judge};
const struct question tail_indices = {{TAIL_INDICES}, prepare, screen_tail, .judge = judge};
