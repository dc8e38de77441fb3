/* The splices that give one block of a PAK new sub-blocks. */
#ifndef REPACK_PAK_BLOCK_REWRITE_H
#define REPACK_PAK_BLOCK_REWRITE_H

#include "repack/archives.h"

struct splices {
    struct splice *items;
    size_t count;
};

struct pak_rewriting {
    struct arena *arena;
    const char *name;
    const struct pak *pak;
    struct report *report;
    struct splices head; /* before the first block */
    struct splices body;
};

/* In bytes. */
struct block_sizes {
    uint64_t allocation, leader;
};

static inline uint32_t replaced_block(const struct replacement *replacement)
{
    return pak_place_block(replacement->place);
}

static inline void splices_add(struct arena *arena, struct splices *splices, struct splice splice)
{
    *ARENA_PUSH(arena, splices->items, splices->count) = splice;
}

/* `replacements` are of one block, in order. An allocation never shrinks. */
bool pak_rewrite_block(struct pak_rewriting *job, const struct replacement *replacements,
                       size_t count, struct block_sizes *sizes, struct error *error);

#endif
