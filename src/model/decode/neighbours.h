/* The models that stand beside a resource in its block. */
#ifndef MODEL_DECODE_NEIGHBOURS_H
#define MODEL_DECODE_NEIGHBOURS_H

#include "model/read/roots.h"

struct neighbour {
    uint32_t sub_block;
    struct root root; /* with no format where the sub-block cannot be read */
};

struct neighbours {
    struct neighbour *items;
    size_t count;
};

/* The scenes of one sub-block. */
void neighbours_add(struct decode *decode, uint32_t sub_block, struct neighbours *found);

/* The PlayStation scenes that use the bank in this sub-block. */
struct neighbours bank_users(struct decode *decode, uint32_t bank);

#endif
