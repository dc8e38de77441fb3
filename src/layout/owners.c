#include "layout/owners.h"

static const double least_margin = 0.02;

/*
 * Reads the field as a link from objects to entries `unit` apart from `first`, and adds to
 * `owners`. Returns how many it linked, or 0 if a link misses the table or gives an entry a second
 * owner.
 */
static size_t link_entries(struct solver *solver, const struct records *objects, struct field field,
                           uint32_t first, uint32_t unit, uint32_t *owners, size_t count)
{
    size_t linked = 0;
    for (uint32_t i = 0; i < objects->count; i++) {
        const uint32_t value = solver_read(solver, objects->at[i], field);
        const uint32_t entry = (value - first) / unit;
        solver_spend(solver, 1);
        if (value == 0 && first != 0)
            continue;
        if (value < first || (value - first) % unit || entry >= count ||
            (owners[entry] != NO_OWNER && owners[entry] != i))
            return 0;
        linked += owners[entry] == NO_OWNER;
        owners[entry] = i;
    }
    return linked;
}

struct road_search {
    struct solver *solver;
    const struct vec3 *origins;
    const struct road_ends *ends;
    size_t count;
    uint32_t *tried, *best;
    struct ballot ballot;
    struct field field;
    const char *choice;
};

static bool ends_meet(const struct road_search *search, size_t a, size_t b)
{
    const struct road_ends *one = &search->ends[a];
    const struct road_ends *other = &search->ends[b];
    const struct vec3 apart =
        vec3_sub(search->origins[search->tried[a]], search->origins[search->tried[b]]);
    const struct vec3 mine[] = {vec3_add(one->first, apart), vec3_add(one->last, apart)};
    for (size_t i = 0; i < 4; i++) {
        const struct vec3 gap = vec3_sub(mine[i / 2], i % 2 ? other->last : other->first);
        if (vec3_largest(gap) < 0.05 * one->width)
            return true;
    }
    return false;
}

static double share_that_meet(const struct road_search *search)
{
    size_t meeting = 0;
    for (size_t a = 0; a < search->count; a++) {
        for (size_t step = 1; search->tried[a] != NO_OWNER && step < search->count; step++) {
            const size_t b = (a + step) % search->count;
            solver_spend(search->solver, 1);
            if (search->tried[b] != NO_OWNER && ends_meet(search, a, b)) {
                meeting++;
                break;
            }
        }
    }
    return search->count > 1 ? share(meeting, search->count) : 1;
}

/* Pointers that land on the table are evidence in themselves; numbers and mere order are not. */
static void offer_owners(struct road_search *search, size_t linked, struct field field,
                         const char *choice, bool is_pointer)
{
    if (2 * linked <= search->count)
        return;
    const double meeting = share_that_meet(search);
    uint64_t digest = 0;
    for (size_t i = 0; i < search->count; i++)
        digest = digest_add(digest, search->tried[i]);
    if ((is_pointer || meeting >= 0.7) &&
        ballot_offer(&search->ballot,
                     2 * meeting + share(linked, search->count) + (is_pointer ? 0.25 : 0),
                     digest)) {
        memcpy(search->best, search->tried, search->count * sizeof *search->best);
        search->field = field;
        search->choice = choice;
    }
}

static void clear_owners(struct solver *solver, uint32_t *owners, size_t count)
{
    solver_spend(solver, count / 16);
    memset(owners, 0xFF, count * sizeof *owners);
}

bool road_owners_solve(struct solver *solver, const struct records *objects,
                       const struct vec3 *origins, const struct records *roads,
                       const struct road_ends *ends, uint32_t *owners, struct error *why)
{
    const size_t count = roads->count;
    struct road_search search = {
        .solver = solver, .origins = origins, .ends = ends, .count = count};
    search.tried = ARENA_NEW(solver->scratch, uint32_t, count);
    search.best = owners;
    for (uint32_t offset = 0; offset + 4 <= objects->stride; offset += 4) {
        const struct field field = {.offset = (uint16_t)offset, .width = 4};
        clear_owners(solver, search.tried, count);
        offer_owners(
            &search,
            link_entries(solver, objects, field, roads->at[0], roads->stride, search.tried, count),
            field, "a pointer", true);
    }
    clear_owners(solver, search.tried, count);
    for (uint32_t i = 0; i < min_size(count, objects->count); i++)
        search.tried[i] = i;
    offer_owners(&search, min_size(count, objects->count), (struct field){0},
                 "the tables are parallel", false);
    const struct columns numbers = solver_numbers(solver, objects, (uint32_t)count - 1);
    for (size_t i = 0; i < numbers.count; i++) {
        const struct field field = numbers.items[i].field;
        clear_owners(solver, search.tried, count);
        offer_owners(&search, link_entries(solver, objects, field, 0, 1, search.tried, count),
                     field, "an index", false);
    }
    if (!ballot_decide(&search.ballot, least_margin, "the link between objects and roads", why))
        return false;
    solver_found(solver, "object.road", search.field, search.choice, ballot_margin(&search.ballot));
    return true;
}

bool group_table_try(struct solver *solver, const struct records *objects, uint32_t at,
                     uint32_t stride, uint32_t room, struct group_table *table)
{
    const size_t capacity = min_size(room / stride, MOST_GROUP_LINKS * objects->count);
    uint32_t *tried = ARENA_NEW(solver->scratch, uint32_t, capacity);
    *table = (struct group_table){.owners = ARENA_NEW(solver->scratch, uint32_t, capacity)};
    clear_owners(solver, table->owners, capacity);
    /* Fields that nearly every object fills go first,
     * so that a stray number cannot displace one. */
    for (size_t pass = 0; pass < 2; pass++) {
        for (uint32_t offset = 0;
             offset + 4 <= objects->stride && table->link_count < MOST_GROUP_LINKS; offset += 4) {
            const struct field field = {.offset = (uint16_t)offset, .width = 4};
            solver_spend(solver, capacity / 16);
            memcpy(tried, table->owners, capacity * sizeof *tried);
            const size_t linked = link_entries(solver, objects, field, at, stride, tried, capacity);
            if (!linked || (pass == 0 ? 2 * linked <= objects->count : table->link_count == 0))
                continue;
            memcpy(table->owners, tried, capacity * sizeof *tried);
            table->links[table->link_count++] = field;
        }
    }
    size_t count = capacity;
    while (count && table->owners[count - 1] == NO_OWNER)
        count--;
    table->groups = solver_table(solver, at, (uint32_t)count, stride);
    return count != 0;
}
