/* Second stage: where a face record keeps its vertex indices, judged by the topology they make. */
#include "layout/mesh_stages.h"

enum { SAMPLED_FACES = 1500, EDGE_BITS = 7 };
static const uint8_t longest_step = 4;

/* Of a mean score that is 1 for separate faces and up to 2 for a closed surface. */
static const double least_score = 0.4;
static const double least_margin = 0.05;

/* Marks hold the number of the run or mesh that last set them, so nothing is ever cleared. */
struct marks {
    uint32_t stamp;
    uint32_t in_run[MOST_PACKET_VERTICES], in_mesh[MOST_PACKET_VERTICES];
    uint32_t edges[1 << 2 * EDGE_BITS];
};

struct usage {
    uint32_t used, lowest, highest;
};

struct topology {
    double score;
    size_t faces, proper;
    uint64_t digest;
};

struct face read_face(struct span bytes, const struct packet_kind *kind, struct spread indices,
                      uint32_t packet)
{
    struct face face;
    const uint64_t first = (uint64_t)packet + kind->indices_at + indices.offset;
    for (size_t i = 0; i < 4; i++)
        face.index[i] = (uint16_t)span_uint(
            bytes, first + min_size(i, kind->corners - 1U) * indices.step, indices.width);
    return face;
}

bool face_is_proper(struct face face, size_t corners)
{
    const uint16_t *at = face.index;
    return at[0] != at[1] && at[0] != at[2] && at[1] != at[2] &&
           (corners == 3 || (at[3] != at[0] && at[3] != at[1] && at[3] != at[2]));
}

uint32_t face_highest(struct face face)
{
    return (uint32_t)max_size(max_size(face.index[0], face.index[1]),
                              max_size(face.index[2], face.index[3]));
}

static void use_vertices(struct face face, uint32_t *marks, uint32_t stamp, struct usage *usage)
{
    for (size_t i = 0; i < 4; i++) {
        const uint32_t index = face.index[i];
        usage->used += marks[index % MOST_PACKET_VERTICES] != stamp;
        marks[index % MOST_PACKET_VERTICES] = stamp;
        usage->lowest = index < usage->lowest ? index : usage->lowest;
        usage->highest = index > usage->highest ? index : usage->highest;
    }
}

static uint32_t *edge_mark(struct marks *marks, uint32_t from, uint32_t to)
{
    const uint32_t mask = (1U << EDGE_BITS) - 1;
    return &marks->edges[(from & mask) << EDGE_BITS | (to & mask)];
}

/* Neighbours walk a shared edge in opposite directions;
 * two faces that walk it alike are suspect. */
static double score_edges(struct face face, size_t corners, struct marks *marks,
                          uint32_t mesh_stamp)
{
    static const size_t outline[2][5] = {{0, 1, 2, 0}, {0, 1, 3, 2, 0}};
    double score = 0;
    for (size_t i = 0; i < corners; i++) {
        const uint32_t from = face.index[outline[corners - 3][i]];
        const uint32_t to = face.index[outline[corners - 3][i + 1]];
        if (*edge_mark(marks, from, to) == marks->stamp)
            score -= 1;
        else if (*edge_mark(marks, to, from) > mesh_stamp)
            score += 2;
        *edge_mark(marks, from, to) = marks->stamp;
    }
    return score / (double)corners;
}

static bool is_in_group(const struct run *run, size_t group)
{
    return run->state == RUN_DRAWN && run->kind->group == group;
}

struct mesh_tally {
    uint32_t stamp;
    struct usage usage;
    double dense_in_runs;
};

static struct topology walk_run(struct solver *solver, const struct run *run, struct spread spread,
                                struct marks *marks, struct mesh_tally *tally)
{
    struct topology topology = {.faces = run->count};
    struct usage usage = {.lowest = UINT32_MAX};
    marks->stamp++;
    solver_spend(solver, run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        const struct face face =
            read_face(solver->bytes, run->kind, spread, run->at + i * run->kind->size);
        use_vertices(face, marks->in_mesh, tally->stamp, &tally->usage);
        for (size_t k = 0; k < 4; k++)
            topology.digest = digest_add(topology.digest, face.index[k]);
        if (!face_is_proper(face, run->kind->corners) || face_highest(face) >= MOST_PACKET_VERTICES)
            continue;
        use_vertices(face, marks->in_run, marks->stamp, &usage);
        topology.score += score_edges(face, run->kind->corners, marks, tally->stamp);
        topology.proper++;
    }
    if (topology.proper)
        tally->dense_in_runs +=
            (double)topology.proper * share(usage.used, usage.highest - usage.lowest + 1);
    return topology;
}

/* Real indices use most of their range, within a run or else across the mesh. */
static void score_mesh(struct solver *solver, const struct mesh_set *set, const struct mesh *mesh,
                       size_t group, const struct spread *spreads, struct marks *marks,
                       struct topology *total)
{
    const struct run *const runs = &set->runs[mesh->first_run];
    struct mesh_tally tally = {.stamp = ++marks->stamp};
    size_t proper = 0;
    /* The other group, if it is solved, goes first and only leaves its marks. */
    for (size_t i = 0; spreads[!group].width && i < mesh->run_count; i++)
        if (is_in_group(&runs[i], !group))
            walk_run(solver, &runs[i], spreads[!group], marks, &tally);
    tally.dense_in_runs = 0;
    for (size_t i = 0; i < mesh->run_count; i++) {
        if (!is_in_group(&runs[i], group))
            continue;
        const struct topology topology = walk_run(solver, &runs[i], spreads[group], marks, &tally);
        total->score += topology.score;
        total->faces += topology.faces;
        total->digest = digest_add(total->digest, topology.digest);
        proper += topology.proper;
    }
    total->score += fmax(tally.dense_in_runs,
                         (double)proper * share(tally.usage.used, tally.usage.highest + 1));
    total->proper += proper;
}

static struct topology score_reading(struct solver *solver, const struct mesh_set *set,
                                     size_t group, const struct spread *spreads,
                                     struct marks *marks)
{
    struct topology total = {0};
    for (size_t i = 0; i < set->mesh_count && total.faces < SAMPLED_FACES; i++) {
        const struct mesh *mesh = &set->meshes[i];
        bool takes_part = false;
        for (size_t k = 0; k < mesh->run_count; k++)
            takes_part |= is_in_group(&set->runs[mesh->first_run + k], group);
        solver_spend(solver, mesh->run_count);
        if (takes_part)
            score_mesh(solver, set, mesh, group, spreads, marks, &total);
    }
    /* Degenerate faces are common enough in real data that a third of them may be. */
    total.score = 3 * total.proper >= 2 * total.faces ? total.score / (double)total.faces : 0;
    return total;
}

static bool fits_packet(const struct packet_kind *kind, struct spread spread)
{
    const bool stated_form = spread.offset == 0 && spread.step == spread.width;
    return (stated_form || !kind->indices_at) && spread.width <= spread.step &&
           (spread.offset | spread.step) % spread.width == 0 &&
           kind->indices_at + spread.offset + (kind->corners - 1) * spread.step + spread.width <=
               kind->size;
}

static void solve_group(struct solver *solver, const struct mesh_set *set,
                        const struct packet_kind *kind, struct mesh_layout *layout,
                        struct marks *marks)
{
    struct spread *const tried = &layout->indices[kind->group];
    struct spread best = {0};
    struct ballot ballot = {0};
    for (uint8_t step = 1; step <= longest_step; step++) {
        for (uint8_t offset = 0; offset < kind->size - kind->indices_at; offset++) {
            /* 16-bit indices also read well by their low bytes, so the wide reading has the
             * benefit. */
            struct topology chosen = {0};
            struct spread spread = {0};
            for (uint8_t width = 1; width <= 2; width++) {
                *tried = (struct spread){offset, step, width};
                if (!fits_packet(kind, *tried))
                    continue;
                const struct topology topology =
                    score_reading(solver, set, kind->group, layout->indices, marks);
                if (topology.score > 0.9 * chosen.score) {
                    chosen = topology;
                    spread = *tried;
                }
            }
            if ((kind->indices_at || chosen.score >= least_score) &&
                ballot_offer(&ballot, chosen.score, chosen.digest))
                best = spread;
        }
    }
    layout->index_margins[kind->group] = ballot_margin(&ballot);
    *tried = ballot_margin(&ballot) > least_margin ? best : (struct spread){0};
}

void indices_solve(struct solver *solver, const struct mesh_set *set, struct mesh_layout *layout)
{
    /* The largest kind stands for its group: a spread that suits it suits the others. */
    const struct packet_kind *kinds[INDEX_GROUPS] = {0};
    size_t faces[INDEX_GROUPS] = {0};
    for (const struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        if (run->state != RUN_DRAWN)
            continue;
        const size_t group = run->kind->group;
        faces[group] += run->count;
        if (!kinds[group] || run->kind->corners > kinds[group]->corners)
            kinds[group] = run->kind;
    }
    struct marks *marks = ARENA_NEW(solver->scratch, struct marks, 1);
    /* The larger group goes first, so that its vertices are evidence for the smaller. */
    const size_t first = faces[1] > faces[0];
    for (size_t turn = 0; turn < INDEX_GROUPS; turn++)
        if (kinds[first ^ turn])
            solve_group(solver, set, kinds[first ^ turn], layout, marks);
}

void indices_apply(struct solver *solver, struct mesh_set *set, const struct mesh_layout *layout)
{
    for (struct run *run = set->runs; run < set->runs + set->run_count; run++) {
        if (run->state != RUN_DRAWN)
            continue;
        const struct spread spread = layout->indices[run->kind->group];
        if (!spread.width) {
            run->state = RUN_UNKNOWN;
            continue;
        }
        solver_spend(solver, run->count);
        run->faces = ARENA_NEW(solver->scratch, struct face, run->count);
        for (uint32_t i = 0; i < run->count; i++)
            run->faces[i] =
                read_face(solver->bytes, run->kind, spread, run->at + i * run->kind->size);
    }
}
