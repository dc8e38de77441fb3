/* A PAK or ZAP with some of its content replaced. With none, the result is the same bytes. */
#ifndef REPACK_ARCHIVES_H
#define REPACK_ARCHIVES_H

#include "archive/catalog.h"
#include "archive/eden/pak.h"
#include "repack/edit.h"

static inline uint64_t pak_place(uint32_t block, uint32_t sub_block)
{
    return (uint64_t)block << 32 | sub_block;
}

static inline uint32_t pak_place_block(uint64_t place)
{
    return (uint32_t)(place >> 32);
}

static inline uint32_t pak_place_sub_block(uint64_t place)
{
    return (uint32_t)place;
}

/* `out` reads what is unchanged from the old file. No two replacements have the same place. */
bool pak_rewrite(struct arena *arena, const char *name, const struct pak *pak,
                 const struct replacement *replacements, size_t count, const struct source **out,
                 struct report *report, struct error *error);

/* `root` is zap_open()'s. */
bool zap_rewrite(struct arena *arena, const char *name, const struct catalog *root,
                 const struct replacement *replacements, size_t count, const struct source **out,
                 struct error *error);

#endif
