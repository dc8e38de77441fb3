/* Where the records of props and sprites keep their position and angle. */
#ifndef LAYOUT_INSTANCES_H
#define LAYOUT_INSTANCES_H

#include "asset/geometry.h"
#include "layout/solver.h"

enum { POSITION_BYTES = 6 };

struct vec3 read_position(struct span bytes, uint64_t at);

/* Whether an instance could stand here, in a chunk with these bounds. The origin is no evidence. */
bool stands_near(struct box chunk, struct vec3 position);

/*
 * Three shorts that stand near the chunk, vary across the ground and keep to its height. Each
 * record's parent indexes `chunks`. `taken` has a bit for each byte that is already explained.
 */
bool position_solve(struct solver *solver, const char *name, const struct records *records,
                    const struct box *chunks, uint64_t taken, uint32_t *offset, struct error *why);

/* The most varied short that is left, or a field of no width where none varies. */
struct field angle_choose(struct solver *solver, const struct records *records, uint64_t taken,
                          uint32_t position);

static inline uint64_t byte_mask(uint32_t offset, uint32_t length)
{
    return (((uint64_t)1 << length) - 1) << offset;
}

#endif
