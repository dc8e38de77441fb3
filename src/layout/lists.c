#include "layout/lists.h"

#include "base/limits.h"

uint32_t list_start(const struct solver *solver, const struct list_link *link, uint32_t record)
{
    return solver_read(solver, record, link->pointer) + link->shape.header;
}

uint32_t list_count(const struct solver *solver, const struct list_link *link, uint32_t record)
{
    const uint32_t target = solver_read(solver, record, link->pointer);
    if (link->place == COUNT_IN_RECORD)
        return solver_read(solver, record, link->count);
    return !target ? 0 : link->place == COUNT_IS_ONE ? 1 : solver_read(solver, target, link->count);
}

static uint64_t list_bytes(const struct list_link *link, uint32_t count)
{
    return link->shape.header + (uint64_t)count * link->shape.stride;
}

static bool in_pool(const struct list_shape *shape, uint32_t start, uint32_t count)
{
    if (!shape->pool_count)
        return true;
    return start >= shape->pool_at && (start - shape->pool_at) % shape->stride == 0 &&
           (uint64_t)(start - shape->pool_at) / shape->stride + count <= shape->pool_count;
}

bool list_is_unexplained(struct solver *solver, const struct list_link *link, uint32_t record)
{
    const uint32_t count = list_count(solver, link, record);
    return count && in_pool(&link->shape, list_start(solver, link, record), count) &&
           solver_is_free(solver, solver_read(solver, record, link->pointer),
                          list_bytes(link, count));
}

static bool lists_fit(struct solver *solver, const struct records *parents,
                      const struct column *pointers, const struct list_link *link)
{
    bool any = false;
    for (size_t i = 0; i < parents->count; i++) {
        const uint32_t count = list_count(solver, link, parents->at[i]);
        if (count && (list_bytes(link, count) > pointers->room[i] ||
                      !in_pool(&link->shape, list_start(solver, link, parents->at[i]), count))) {
            solver_spend(solver, i + 1);
            return false;
        }
        any |= count != 0;
    }
    solver_spend(solver, parents->count);
    return any;
}

struct search {
    const struct records *parents;
    list_visitor *visit;
    void *context;
    uint32_t *children; /* reused by each visit */
    size_t capacity;
};

static void try_link(struct solver *solver, struct search *search, const struct column *pointers,
                     const struct list_link *link)
{
    const struct records *parents = search->parents;
    if (!lists_fit(solver, parents, pointers, link))
        return;
    const size_t mark = solver->journal_length;
    struct records children = {.at = search->children, .stride = link->shape.stride};
    uint32_t reached = 0;
    for (size_t i = 0; i < parents->count && children.count < search->capacity; i++) {
        const uint32_t parent = parents->at[pointers->order[i]];
        const uint32_t start = list_start(solver, link, parent);
        const uint32_t count = list_count(solver, link, parent);
        if (!count)
            continue;
        solver_claim(solver, start - link->shape.header, list_bytes(link, count));
        reached = start > reached ? start : reached;
        for (; reached < start + count * children.stride && children.count < search->capacity;
             reached += children.stride)
            children.at[children.count++] = reached;
    }
    solver_spend(solver, children.count);
    search->visit(solver, link, &children, search->context);
    solver_undo(solver, mark);
}

void lists_search(struct solver *solver, const struct records *parents, struct list_shape shape,
                  list_visitor *visit, void *context)
{
    const struct columns pointers = solver_pointers(solver, parents);
    if (!pointers.count)
        return;
    const uint32_t most = (uint32_t)(solver->bytes.size / shape.stride);
    const struct columns counts = solver_numbers(solver, parents, most);
    /* More records than the limit are judged by the first so many; lists_follow() then refuses
     * them. */
    const size_t capacity = min_size(most, LIMIT_RECORDS);
    struct search search = {parents, visit, context, ARENA_NEW(solver->scratch, uint32_t, capacity),
                            capacity};
    for (size_t p = 0; p < pointers.count; p++) {
        const struct column *column = &pointers.items[p];
        struct list_link link = {.shape = shape, .pointer = column->field};
        for (size_t c = 0; c < counts.count; c++) {
            link.count = counts.items[c].field;
            if (!fields_overlap(link.pointer, link.count))
                try_link(solver, &search, column, &link);
        }
        link.place = COUNT_IN_HEADER;
        for (uint32_t offset = 0; offset + 2 <= shape.header; offset += 2) {
            link.count = (struct field){.offset = (uint16_t)offset, .width = 2};
            try_link(solver, &search, column, &link);
        }
        link.place = COUNT_IS_ONE;
        link.count = (struct field){0};
        if (shape.may_be_single)
            try_link(solver, &search, column, &link);
    }
}

bool lists_follow(struct solver *solver, const struct records *parents,
                  const struct list_link *link, struct records *children)
{
    size_t total = 0;
    for (size_t i = 0; i < parents->count; i++) {
        const uint32_t start = list_start(solver, link, parents->at[i]);
        const uint32_t count = list_count(solver, link, parents->at[i]);
        if (count && (start <= link->shape.header || !in_pool(&link->shape, start, count) ||
                      !span_holds(solver->bytes, start, count, link->shape.stride)))
            return false;
        total += count;
        if (total > LIMIT_RECORDS)
            arena_over_limit(solver->scratch, "records in a table", LIMIT_RECORDS);
    }
    solver_spend(solver, parents->count + total);
    *children =
        (struct records){ARENA_NEW(solver->scratch, uint32_t, total),
                         ARENA_NEW(solver->scratch, uint32_t, total), 0, link->shape.stride};
    for (uint32_t i = 0; i < parents->count; i++) {
        const uint32_t start = list_start(solver, link, parents->at[i]);
        const uint32_t count = list_count(solver, link, parents->at[i]);
        if (count)
            solver_claim(solver, start - link->shape.header, list_bytes(link, count));
        for (uint32_t k = 0; k < count; k++) {
            children->at[children->count] = start + k * children->stride;
            children->parent[children->count++] = i;
        }
    }
    return true;
}

void list_report(struct solver *solver, const struct list_link *link, double margin)
{
    static const char *const places[] = {NULL, "in the list's header", "always one"};
    const char *name = link->shape.name;
    solver_found(solver, name, link->pointer,
                 arena_format(solver->scratch, "stride %u", link->shape.stride), margin);
    solver_found(solver, arena_format(solver->scratch, "%s.count", name), link->count,
                 places[link->place], margin);
}
