#include "layout/matrix.h"

static const float one = 4096;
static const double smallest_scale = 1.0 / 16;
static const double largest_cosine = 0.05;

struct transform read_matrix(struct span bytes, uint64_t at)
{
    struct transform matrix = {0};
    for (size_t row = 0; row < 3; row++, at += 6)
        matrix.rows[row] = vec3_scale(
            (struct vec3){span_s16(bytes, at), span_s16(bytes, at + 2), span_s16(bytes, at + 4)},
            1 / one);
    return matrix;
}

/* The worst cosine between two of the vectors; 1 where one has no length to speak of. */
static double skew(const struct vec3 vectors[3])
{
    double worst = 0;
    for (size_t i = 0; i < 3; i++) {
        const struct vec3 a = vectors[i];
        const struct vec3 b = vectors[(i + 1) % 3];
        if (vec3_length(a) < smallest_scale || vec3_length(b) < smallest_scale)
            return 1;
        worst = fmax(worst, fabs(vec3_dot(a, b)) / vec3_length(a) / vec3_length(b));
    }
    return worst;
}

double matrix_score(struct solver *solver, const struct records *records, uint32_t offset,
                    uint64_t *digest)
{
    size_t failing = 0;
    double score = 0;
    for (size_t i = 0; i < records->count; i++) {
        const struct transform matrix =
            read_matrix(solver->bytes, (uint64_t)records->at[i] + offset);
        const struct vec3 *r = matrix.rows;
        /* Scaling before a rotation leaves the columns orthogonal; after it, the rows. */
        const struct vec3 columns[3] = {
            {r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}};
        const double cosine = fmin(skew(r), skew(columns));
        solver_spend(solver, 4);
        failing += cosine > largest_cosine;
        if (!mostly(records->count - failing, records->count))
            return 0;
        score += 1 - cosine;
        for (uint32_t k = 0; k < MATRIX_BYTES; k += 2)
            *digest =
                digest_add(*digest, span_u16(solver->bytes, (uint64_t)records->at[i] + offset + k));
    }
    return records->count ? score / (double)records->count : 0;
}
