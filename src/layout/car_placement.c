#include "layout/car_placement.h"

#include "layout/matrix.h"

/* In libgte's MATRIX the translation follows the matrix and two bytes of padding. */
enum { ADJOINING = MATRIX_BYTES + 2, TRANSLATION_BYTES = 12 };

static const double least_margin = 0.05;
static const float exact_within = 0.02F; /* of the box's longest edge */
static const double least_overlap = 0.3;

/* Which of the six shorts are low x, y, z and high x, y, z. */
static const struct {
    const char *name;
    uint8_t places[6];
} box_orders[] = {
    {"lows, then highs", {0, 1, 2, 3, 4, 5}},
    {"by axis", {0, 2, 4, 1, 3, 5}},
    {"as in tracks", {0, 3, 4, 2, 1, 5}},
};

struct search {
    struct solver *solver;
    struct records meshes; /* those with faces */
    struct box *rotated;   /* each one's bounds under the matrix being tried */
    struct box stated[COUNT_OF(box_orders)];
};

struct fit {
    bool exact;
    double overlap;
    size_t order;
};

static struct vec3 read_translation(struct span bytes, uint64_t at)
{
    return (struct vec3){(float)span_s32(bytes, at), (float)span_s32(bytes, at + 4),
                         (float)span_s32(bytes, at + 8)};
}

struct transform car_placement_of(const struct solver *solver,
                                  const struct car_placement *placement, const struct mesh *mesh)
{
    struct transform transform = read_matrix(solver->bytes, (uint64_t)mesh->at + placement->matrix);
    transform.shift = read_translation(solver->bytes, (uint64_t)mesh->at + placement->translation);
    return transform;
}

static struct box read_box(struct span bytes, uint32_t at, const uint8_t places[6])
{
    float v[6];
    for (size_t i = 0; i < 6; i++)
        v[i] = span_s16(bytes, at + 2U * places[i]);
    struct box box = box_empty();
    box_include(&box, (struct vec3){v[0], v[1], v[2]});
    box_include(&box, (struct vec3){v[3], v[4], v[5]});
    return box;
}

/* With a unit added to each edge, so that a flat shadow has one. */
static double volume(struct vec3 low, struct vec3 high)
{
    return fmax(0, high.x - low.x + 1) * fmax(0, high.y - low.y + 1) * fmax(0, high.z - low.z + 1);
}

static struct fit fit_box(const struct search *search, struct box placed)
{
    struct fit best = {0};
    for (size_t i = 0; i < COUNT_OF(box_orders); i++) {
        const struct box stated = search->stated[i];
        if (!box_is_near(stated, placed.low, 0.25F) || !box_is_near(stated, placed.high, 0.25F))
            continue;
        const struct box inner =
            box_join((struct box){stated.high, stated.low}, (struct box){placed.high, placed.low});
        const double common = volume(inner.high, inner.low);
        const double overlap =
            common / (volume(stated.low, stated.high) + volume(placed.low, placed.high) - common);
        const float error = greater(vec3_largest(vec3_sub(stated.low, placed.low)),
                                    vec3_largest(vec3_sub(stated.high, placed.high)));
        const bool exact = error <= exact_within * vec3_largest(box_size(stated));
        if (!best.exact && (exact || overlap > best.overlap))
            best = (struct fit){exact, overlap, i};
    }
    return best;
}

/* Parts that are each modelled around the origin, such as wheels, cannot all belong there. */
static bool parts_pile_up(const struct search *search)
{
    size_t centred = 0;
    for (size_t i = 0; i < search->meshes.count; i++) {
        const struct box box = search->rotated[i];
        centred +=
            vec3_largest(vec3_middle(box.low, box.high)) <= 0.1F * vec3_largest(box_size(box));
    }
    return centred > 1;
}

/*
 * The body alone can fill the box, so zeros and small counters fit it too. Real translations go
 * both ways from the origin, and one that stands apart from its matrix must fit exactly.
 */
static double score_translation(const struct search *search, uint32_t matrix, uint32_t offset,
                                struct fit *fit, uint64_t *digest)
{
    struct box placed = box_empty();
    struct box unmoved = box_empty();
    struct box shifts = box_empty();
    solver_spend(search->solver, search->meshes.count);
    for (size_t i = 0; i < search->meshes.count; i++) {
        const uint64_t at = (uint64_t)search->meshes.at[i] + offset;
        const struct vec3 shift = read_translation(search->solver->bytes, at);
        const struct box box = search->rotated[i];
        placed =
            box_join(placed, (struct box){vec3_add(box.low, shift), vec3_add(box.high, shift)});
        unmoved = box_join(unmoved, box);
        box_include(&shifts, shift);
        for (uint32_t k = 0; k < TRANSLATION_BYTES; k += 4)
            *digest = digest_add(*digest, span_u32(search->solver->bytes, at + k));
    }
    *fit = fit_box(search, placed);
    const double closeness = fit->exact                      ? 1
                             : fit->overlap >= least_overlap ? 0.7 * fit->overlap
                                                             : 0;
    const bool adjoins = offset == matrix + ADJOINING;
    const bool is_single = search->meshes.count == 1;
    if (vec3_largest(shifts.low) == 0 && vec3_largest(shifts.high) == 0)
        return adjoins && (is_single || (fit->exact && !parts_pile_up(search))) ? 0.6 * closeness
                                                                                : 0;
    const bool is_needed = fit->exact && !fit_box(search, unmoved).exact;
    const bool goes_both_ways =
        (shifts.low.x < 0 && shifts.high.x > 0) || (shifts.low.z < 0 && shifts.high.z > 0);
    if (adjoins)
        return is_single || is_needed || goes_both_ways || shifts.low.y < 0 ? closeness : 0;
    return fit->exact && (is_single ? is_needed : goes_both_ways) ? 0.8 : 0;
}

struct car_placement car_placement_search(struct solver *solver, const struct mesh_set *set,
                                          uint32_t mesh_stride, uint32_t box_at)
{
    struct search search = {
        .solver = solver,
        .meshes = {.at = ARENA_NEW(solver->scratch, uint32_t, set->mesh_count),
                   .stride = mesh_stride},
        .rotated = ARENA_NEW(solver->scratch, struct box, set->mesh_count),
    };
    const struct mesh **drawn = ARENA_NEW(solver->scratch, const struct mesh *, set->mesh_count);
    for (const struct mesh *mesh = set->meshes; mesh < set->meshes + set->mesh_count; mesh++) {
        if (box_is_empty(mesh_bounds(solver, set, mesh, NULL)))
            continue;
        drawn[search.meshes.count] = mesh;
        search.meshes.at[search.meshes.count++] = mesh->at;
    }
    for (size_t i = 0; i < COUNT_OF(box_orders); i++)
        search.stated[i] = read_box(solver->bytes, box_at, box_orders[i].places);

    struct car_placement best = {0};
    for (uint32_t matrix = 0; matrix + MATRIX_BYTES <= mesh_stride; matrix += 2) {
        uint64_t matrix_digest = 0;
        if (matrix_score(solver, &search.meshes, matrix, &matrix_digest) <= 0)
            continue;
        /* One that is alike in every mesh may be the renderer's spare, so one that varies outranks
         * it. */
        bool varies = false;
        for (size_t i = 0; i < search.meshes.count; i++) {
            varies |=
                !span_matches(solver->bytes, (uint64_t)search.meshes.at[i] + matrix,
                              solver->bytes.data + search.meshes.at[0] + matrix, MATRIX_BYTES);
            const struct transform rotation =
                read_matrix(solver->bytes, (uint64_t)search.meshes.at[i] + matrix);
            search.rotated[i] = mesh_bounds(solver, set, drawn[i], &rotation);
        }
        for (uint32_t offset = 0; offset + TRANSLATION_BYTES <= mesh_stride; offset += 4) {
            if (offset + TRANSLATION_BYTES > matrix && offset < matrix + MATRIX_BYTES)
                continue;
            struct fit fit;
            uint64_t digest = matrix_digest;
            const double score =
                (varies ? 1 : 0.9) * score_translation(&search, matrix, offset, &fit, &digest);
            if (ballot_offer(&best.ballot, score, digest))
                best =
                    (struct car_placement){matrix, offset, box_orders[fit.order].name, best.ballot};
        }
    }
    return best;
}

bool car_placement_decide(struct solver *solver, const struct car_placement *placement,
                          struct error *why)
{
    if (!ballot_decide(&placement->ballot, least_margin, "the matrices and translations", why))
        return false;
    const double margin = ballot_margin(&placement->ballot);
    solver_found(solver, "mesh.matrix",
                 (struct field){.offset = (uint16_t)placement->matrix, .width = 2}, NULL, margin);
    solver_found(solver, "mesh.translation",
                 (struct field){.offset = (uint16_t)placement->translation, .width = 4}, NULL,
                 margin);
    solver_found(solver, "box", (struct field){0}, placement->box_order, margin);
    return true;
}
