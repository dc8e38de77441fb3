#include "archive/catalog.h"

#include "base/limits.h"
#include "base/text.h"

struct member *members_add(struct arena *arena, struct members *members, const char *name)
{
    if (members->count >= LIMIT_ENTRIES)
        arena_over_limit(arena, "entries in one folder", LIMIT_ENTRIES);
    struct member *member = ARENA_PUSH(arena, members->items, members->count);
    member->name = name;
    return member;
}

void member_set_problem(struct arena *arena, struct member *member, const struct error *problem)
{
    struct error *kept = ARENA_NEW(arena, struct error, 1);
    *kept = *problem;
    member->problem = kept;
}

const struct member *members_find(const struct members *members, const char *name)
{
    const struct member *found = NULL;
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->items[i];
        if (!member->file || member->problem)
            continue;
        if (strcmp(member->name, name) == 0)
            return member;
        if (!found && text_compare_folded(member->name, name) == 0)
            found = member;
    }
    return found;
}

struct fixed_catalog {
    struct catalog catalog;
    struct members members;
};

static bool list_fixed(const struct catalog *catalog, struct arena *arena, struct members *out,
                       struct error *error)
{
    (void)error;
    const struct members *members = &((const struct fixed_catalog *)catalog)->members;
    for (size_t i = 0; i < members->count; i++)
        *members_add(arena, out, NULL) = members->items[i];
    return true;
}

const struct catalog *catalog_of_members(struct arena *arena, struct members members)
{
    struct fixed_catalog *made = ARENA_NEW(arena, struct fixed_catalog, 1);
    *made = (struct fixed_catalog){{list_fixed}, members};
    return &made->catalog;
}

struct joined_catalog {
    struct catalog catalog;
    const struct catalog *first, *second;
};

static bool list_joined(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct joined_catalog *joined = (const struct joined_catalog *)catalog;
    struct members more = {0};
    if (!joined->first->list(joined->first, arena, out, error))
        return false;
    if (!joined->second->list(joined->second, arena, &more, error))
        return !error_is_transient(error);
    for (size_t i = 0; i < more.count; i++)
        *members_add(arena, out, NULL) = more.items[i];
    return true;
}

const struct catalog *catalog_join(struct arena *arena, const struct catalog *first,
                                   const struct catalog *second)
{
    struct joined_catalog *made = ARENA_NEW(arena, struct joined_catalog, 1);
    *made = (struct joined_catalog){{list_joined}, first, second};
    return &made->catalog;
}
