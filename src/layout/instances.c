#include "layout/instances.h"

static const double least_margin = 0.05;

struct vec3 read_position(struct span bytes, uint64_t at)
{
    return (struct vec3){span_s16(bytes, at), span_s16(bytes, at + 2), span_s16(bytes, at + 4)};
}

bool stands_near(struct box chunk, struct vec3 position)
{
    return vec3_largest(position) > 0 && box_is_near(chunk, position, 0.75F);
}

static double score_position(struct solver *solver, const struct records *records,
                             const struct box *chunks, uint32_t offset, uint64_t *digest)
{
    struct box spread = box_empty();
    size_t near = 0;
    double level = 0;
    float chunk_size = 0;
    solver_spend(solver, records->count);
    for (size_t i = 0; i < records->count; i++) {
        const uint64_t at = (uint64_t)records->at[i] + offset;
        const struct vec3 position = read_position(solver->bytes, at);
        const struct box chunk = chunks[records->parent[i]];
        *digest = digest_add(digest_add(*digest, span_u32(solver->bytes, at)),
                             span_u16(solver->bytes, at + 4));
        if (!stands_near(chunk, position))
            continue;
        near++;
        box_include(&spread, position);
        chunk_size = vec3_largest(box_size(chunk));
        level +=
            1 / (1 + 10 * fabsf(position.y - (chunk.low.y + chunk.high.y) / 2) / (chunk_size + 1));
    }
    if (!near || !mostly(near, records->count))
        return 0;
    /* A reading that is shifted by a field has padding or a small state word for x or z. */
    if (records->count < 3)
        box_include(&spread, (struct vec3){0});
    const bool varies = lesser(box_size(spread).x, box_size(spread).z) > 0.02F * chunk_size;
    return varies ? level : 0;
}

bool position_solve(struct solver *solver, const char *name, const struct records *records,
                    const struct box *chunks, uint64_t taken, uint32_t *offset, struct error *why)
{
    struct ballot ballot = {0};
    for (uint32_t tried = 0; tried + POSITION_BYTES <= records->stride; tried += 2) {
        uint64_t digest = 0;
        const double score = byte_mask(tried, POSITION_BYTES) & taken
                                 ? 0
                                 : score_position(solver, records, chunks, tried, &digest);
        if (ballot_offer(&ballot, score, digest))
            *offset = tried;
    }
    if (!ballot_decide(&ballot, least_margin, arena_format(solver->scratch, "the field %s", name),
                       why))
        return false;
    solver_found(solver, name, (struct field){.offset = (uint16_t)*offset, .width = 2}, NULL,
                 ballot_margin(&ballot));
    return true;
}

struct field angle_choose(struct solver *solver, const struct records *records, uint64_t taken,
                          uint32_t position)
{
    struct field best = {0};
    size_t most = 0;
    for (uint32_t offset = 0; offset + 2 <= records->stride; offset += 2) {
        uint64_t directions = 0;
        for (size_t i = 0; i < records->count; i++)
            directions |= (uint64_t)1
                          << (span_u16(solver->bytes, (uint64_t)records->at[i] + offset) >> 6 & 63);
        solver_spend(solver, records->count);
        /* In a stated placement the angle follows the position, so that place counts double. */
        const size_t score = (size_t)(__builtin_popcountll(directions) - 1) *
                             (offset == position + POSITION_BYTES ? 2 : 1);
        if (!(byte_mask(offset, 2) & taken) && score > most) {
            most = score;
            best = (struct field){.offset = (uint16_t)offset, .width = 2};
        }
    }
    return best;
}
