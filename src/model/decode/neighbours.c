#include "model/decode/neighbours.h"

#include "model/read/banks.h"

void neighbours_add(struct decode *decode, uint32_t sub_block, struct neighbours *found)
{
    const struct block_view *block = decode->block;
    struct span bytes;
    struct error damage;
    if (!block->load(block, sub_block, &bytes, &damage)) {
        *ARENA_PUSH(decode->scratch, found->items, found->count) =
            (struct neighbour){.sub_block = sub_block};
        return;
    }
    const struct roots roots = roots_of(block, sub_block, bytes);
    for (size_t i = 0; i < roots.count && !roots.has_more; i++)
        if (roots.items[i].format)
            *ARENA_PUSH(decode->scratch, found->items, found->count) =
                (struct neighbour){sub_block, roots.items[i]};
}

struct neighbours bank_users(struct decode *decode, uint32_t bank)
{
    const struct block_view *block = decode->block;
    struct neighbours users = {0};
    for (uint32_t i = bank + 1; i < block->count && users.count < LIMIT_SAMPLED_SCENES; i++) {
        const size_t before = users.count;
        if (kind_is_model(block->look(block, i)->kind))
            neighbours_add(decode, i, &users);
        const struct model_format *format =
            users.count > before ? users.items[before].root.format : NULL;
        struct bank used;
        struct error ignored;
        if (format && (!bank_before(decode, i, format, &used, &ignored) || used.sub_block != bank ||
                       !used.is_psx)) {
            users.count = before;
            break;
        }
    }
    return users;
}
