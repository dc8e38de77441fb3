#include "archive/catalog.h"

#include "base/limits.h"

struct member *members_add(struct arena *arena, struct members *members, const char *name)
{
    if (members->count >= LIMIT_ENTRIES && !members->is_unbounded)
        arena_over_limit(arena, "entries in one folder", LIMIT_ENTRIES);
    struct member *member = ARENA_PUSH(arena, members->items, members->count);
    member->name = name;
    return member;
}

void member_set_problem(struct arena *arena, struct member *member, const struct error *problem)
{
    member->problem = arena_copy_error(arena, problem);
}

void members_index(struct arena *arena, struct members *members)
{
    members->index = name_index_new(arena, members->items, members->count, sizeof *members->items);
}

const struct member *members_find(const struct members *members, const char *name)
{
    const struct name_index named = name_index_find(members->index, name);
    const struct member *found = NULL;
    int best = -1;
    for (size_t i = 0; i < named.count; i++) {
        const struct member *member = named.items[i];
        const int rank = 2 * (member->file && !member->problem) + (strcmp(member->name, name) == 0);
        if (rank > best) {
            best = rank;
            found = member;
        }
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
    members_index(arena, &made->members);
    return &made->catalog;
}

bool catalog_search(const struct catalog *catalog, struct arena *arena, struct members *out,
                    struct error *error)
{
    if (catalog->list == list_fixed) {
        *out = ((const struct fixed_catalog *)catalog)->members;
        return true;
    }
    *out = (struct members){.is_unbounded = true};
    if (!catalog->list(catalog, arena, out, error))
        return false;
    members_index(arena, out);
    return true;
}

struct joined_catalog {
    struct catalog catalog;
    const struct catalog *first, *second;
};

static bool list_joined(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct joined_catalog *joined = (const struct joined_catalog *)catalog;
    struct members more = {.is_unbounded = out->is_unbounded};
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
