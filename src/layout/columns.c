/* The candidate fields of a table. */
#include "layout/solver.h"

#include <stdlib.h>

/* A column is judged as a pointer by its first so many values that are not zero. */
enum { POINTER_SAMPLE = 32 };

/* False once a value passes `highest`. */
static bool read_column(struct solver *solver, const struct records *records, uint32_t highest,
                        struct column *column)
{
    size_t i = 0;
    column->lowest = UINT32_MAX;
    for (; i < records->count && column->highest <= highest; i++) {
        const uint32_t value = solver_read(solver, records->at[i], column->field);
        column->lowest = value < column->lowest ? value : column->lowest;
        column->highest = value > column->highest ? value : column->highest;
        column->digest = digest_add(column->digest, value);
    }
    solver_spend(solver, i);
    return column->highest <= highest;
}

/* The new column, or NULL where an equal one stands for it. */
static struct column *add_column(struct solver *solver, struct columns *columns,
                                 struct column column)
{
    for (size_t i = 0; i < columns->count; i++) {
        struct field *kept = &columns->items[i].field;
        if (columns->items[i].digest != column.digest)
            continue;
        bool known = kept->offset == column.field.offset;
        for (size_t k = 0; k < kept->twin_count; k++)
            known |= kept->twins[k] == column.field.offset;
        if (!known && kept->twin_count < MOST_TWINS)
            kept->twins[kept->twin_count++] = column.field.offset;
        return NULL;
    }
    struct column *added = ARENA_PUSH(solver->scratch, columns->items, columns->count);
    *added = column;
    return added;
}

struct columns solver_numbers(struct solver *solver, const struct records *records,
                              uint32_t highest)
{
    /* Two bytes first: that width is the likeliest to suit records outside this table too. */
    static const uint8_t widths[] = {2, 4, 1};
    struct columns columns = {0};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        for (uint32_t offset = 0; offset + widths[i] <= records->stride; offset += widths[i]) {
            struct column column = {.field = {.offset = (uint16_t)offset, .width = widths[i]}};
            if (read_column(solver, records, highest, &column))
                add_column(solver, &columns, column);
        }
    }
    return columns;
}

static bool is_target(struct solver *solver, uint32_t value)
{
    return value && value % 2 == 0 && solver_room(solver, value, 1);
}

static bool looks_like_pointer(struct solver *solver, const struct records *records,
                               struct field field)
{
    size_t seen = 0;
    size_t valid = 0;
    size_t i = 0;
    for (; i < records->count && seen < POINTER_SAMPLE; i++) {
        const uint32_t value = solver_read(solver, records->at[i], field);
        seen += value != 0;
        valid += is_target(solver, value);
    }
    solver_spend(solver, i);
    return valid && 2 * valid >= seen;
}

static int compare_keys(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void measure_rooms(struct solver *solver, const struct records *records,
                          struct column *column)
{
    uint64_t *keys = ARENA_NEW(solver->scratch, uint64_t, records->count);
    column->room = ARENA_NEW(solver->scratch, uint32_t, records->count);
    column->order = ARENA_NEW(solver->scratch, uint32_t, records->count);
    for (size_t i = 0; i < records->count; i++)
        keys[i] = (uint64_t)solver_read(solver, records->at[i], column->field) << 32 | i;
    qsort(keys, records->count, sizeof *keys, compare_keys);
    solver_spend(solver, 16 * records->count);
    uint32_t next = UINT32_MAX;
    uint32_t room = 0;
    for (size_t i = records->count; i-- > 0;) {
        const uint32_t target = (uint32_t)(keys[i] >> 32);
        if (target != next)
            room = is_target(solver, target) ? solver_room(solver, target, next - target) : 0;
        next = target;
        column->order[i] = (uint32_t)keys[i];
        column->room[column->order[i]] = room;
    }
}

struct columns solver_pointers(struct solver *solver, const struct records *records)
{
    struct columns columns = {0};
    for (uint32_t offset = 0; offset + 4 <= records->stride; offset += 4) {
        struct column column = {.field = {.offset = (uint16_t)offset, .width = 4}};
        if (!looks_like_pointer(solver, records, column.field))
            continue;
        read_column(solver, records, UINT32_MAX, &column);
        struct column *added = add_column(solver, &columns, column);
        if (added)
            measure_rooms(solver, records, added);
    }
    return columns;
}

bool fields_overlap(struct field a, struct field b)
{
    return a.offset < b.offset + b.width && b.offset < a.offset + a.width;
}
