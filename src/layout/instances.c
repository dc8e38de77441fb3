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

/* 1 inside the range, and less the further outside it. */
static double closeness(float value, float low, float high, float size)
{
    return 1 / (1 + 10 * greater(0, greater(low - value, value - high)) / (size + 1));
}

static double score_position(struct solver *solver, const struct records *records,
                             const struct box *chunks, uint32_t offset, uint64_t *digest)
{
    struct box spread = box_empty();
    struct box from_middle = box_empty();
    size_t near = 0;
    double inside = 0;
    float size = 0;
    uint32_t low_bits[2] = {0};
    solver_spend(solver, records->count);
    for (size_t i = 0; i < records->count; i++) {
        const uint64_t at = (uint64_t)records->at[i] + offset;
        const struct vec3 p = read_position(solver->bytes, at);
        const struct box chunk = chunks[records->parent[i]];
        *digest = digest_add(digest_add(*digest, span_u32(solver->bytes, at)),
                             span_u16(solver->bytes, at + 4));
        if (!stands_near(chunk, p))
            continue;
        near++;
        low_bits[0] |= span_u8(solver->bytes, at);
        low_bits[1] |= span_u8(solver->bytes, at + 4);
        box_include(&spread, p);
        box_include(&from_middle, vec3_sub(p, vec3_middle(chunk.low, chunk.high)));
        size = vec3_largest(box_size(chunk));
        inside += closeness(p.x, chunk.low.x, chunk.high.x, size) *
                  closeness(p.y, chunk.low.y, chunk.high.y, size) *
                  closeness(p.z, chunk.low.z, chunk.high.z, size);
    }
    /* Flags in a high byte look like coordinates, but for their low byte. */
    if (!low_bits[0] || !low_bits[1] || !mostly(near, records->count))
        return 0;
    if (records->count < 3) {
        box_include(&spread, (struct vec3){0});
        box_include(&from_middle, (struct vec3){0});
    }
    /* A reading that is shifted by a field has the height, padding or a state word for x or z. The
     * last are never negative. */
    const float across = lesser(box_size(spread).x, box_size(spread).z);
    const float up = lesser(box_size(spread).y, box_size(from_middle).y);
    const double signs = (spread.low.x < 0 ? 1 : 0.6) * (spread.low.z < 0 ? 1 : 0.6);
    return across > 0.02F * size ? inside * signs * lesser(1, across / (up + 1)) : 0;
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
