/* First stage: every reading of the lists and descriptors that keeps within bounds. */
#include "layout/mesh.h"

struct walk {
    struct mesh_search *search;
    const struct list_shape *shapes;
    struct mesh_layout layout;
    size_t level;
};

static const struct packet_kind *find_kind(const struct mesh_format *format, uint32_t type)
{
    for (size_t i = 0; i < format->kind_count; i++)
        if (format->kinds[i].type == type)
            return &format->kinds[i];
    return NULL;
}

void mesh_read_run(struct solver *solver, const struct mesh_format *format,
                   const struct mesh_layout *layout, struct run *run)
{
    if (format->read_run) {
        format->read_run(solver, run, false);
        return;
    }
    const uint32_t type = solver_read(solver, run->descriptor, layout->type);
    run->kind = find_kind(format, type);
    run->count = solver_read(solver, run->descriptor, layout->count);
    run->at = solver_read(solver, run->descriptor, layout->packets);
    if (!run->count)
        run->state = RUN_EMPTY;
    else if (type == format->auxiliary_type)
        run->state = RUN_AUXILIARY;
    else if (run->kind && run->at &&
             span_holds(solver->bytes, run->at, run->count, run->kind->size))
        run->state = RUN_DRAWN;
    else
        run->state = RUN_UNKNOWN;
    run->bytes = run->state == RUN_DRAWN ? run->count * run->kind->size : 0;
}

static void keep_reading(struct mesh_search *search, const struct mesh_layout *layout)
{
    size_t place = search->kept_count;
    while (place && search->kept[place - 1].bytes < layout->bytes)
        place--;
    if (!layout->bytes || place == KEPT_READINGS)
        return;
    search->kept_count = min_size(search->kept_count + 1, KEPT_READINGS);
    memmove(&search->kept[place + 1], &search->kept[place],
            (search->kept_count - 1 - place) * sizeof *layout);
    search->kept[place] = *layout;
}

/* The bytes of faces under the walk's reading, each counted once; 0 if it breaks a bound. */
static size_t measure_runs(struct solver *solver, const struct walk *walk,
                           const struct records *descriptors, const struct column *pointers)
{
    size_t bytes = 0;
    size_t unknown = 0;
    size_t auxiliary = 0;
    uint32_t reached = 0;
    size_t i = 0;
    for (; i < descriptors->count; i++) {
        const size_t record = pointers ? pointers->order[i] : i;
        struct run run = {.descriptor = descriptors->at[record]};
        mesh_read_run(solver, walk->search->format, &walk->layout, &run);
        unknown += run.state == RUN_UNKNOWN;
        if (!mostly(descriptors->count - unknown, descriptors->count))
            break;
        if (run.state == RUN_AUXILIARY)
            auxiliary += AUXILIARY_BYTES;
        if (run.state != RUN_DRAWN)
            continue;
        if (pointers ? run.bytes > pointers->room[record]
                     : !solver_is_free(solver, run.at, run.bytes))
            break;
        const uint32_t end = run.at + run.bytes;
        bytes += pointers && reached > run.at ? max_size(end, reached) - reached : run.bytes;
        reached = end > reached ? end : reached;
    }
    solver_spend(solver, i + 1);
    return i == descriptors->count && bytes ? bytes + auxiliary : 0;
}

/* A quick test before each type is tried: most lists must have room even for the smallest faces. */
static bool could_be_count(struct solver *solver, const struct mesh_format *format,
                           const struct records *descriptors, const struct column *pointers,
                           struct field count)
{
    uint32_t smallest = UINT8_MAX;
    size_t filled = 0;
    size_t fitting = 0;
    for (size_t i = 0; i < format->kind_count; i++)
        smallest = format->kinds[i].size < smallest ? format->kinds[i].size : smallest;
    solver_spend(solver, descriptors->count);
    for (size_t i = 0; i < descriptors->count; i++) {
        const uint32_t value = solver_read(solver, descriptors->at[i], count);
        filled += value != 0;
        fitting += value && value * smallest <= pointers->room[i];
    }
    return 2 * fitting > filled && !fields_overlap(pointers->field, count);
}

static void search_types(struct solver *solver, struct walk *walk,
                         const struct records *descriptors, const struct column *pointers,
                         struct columns numbers)
{
    struct mesh_layout *layout = &walk->layout;
    for (size_t n = 0; n < numbers.count; n++) {
        const struct column *type = &numbers.items[n];
        /* A constant type may stand, as a twin, for a field that overlaps nothing. */
        const bool overlaps = fields_overlap(type->field, layout->count) ||
                              fields_overlap(type->field, layout->packets);
        if (type->highest > UINT8_MAX || (overlaps && type->lowest != type->highest))
            continue;
        layout->type = type->field;
        layout->bytes = measure_runs(solver, walk, descriptors, pointers);
        keep_reading(walk->search, layout);
    }
}

static void search_descriptors(struct solver *solver, struct walk *walk,
                               const struct records *descriptors)
{
    struct mesh_layout *layout = &walk->layout;
    if (walk->search->format->read_run) {
        layout->bytes = measure_runs(solver, walk, descriptors, NULL);
        keep_reading(walk->search, layout);
        return;
    }
    const struct columns pointers = solver_pointers(solver, descriptors);
    if (!pointers.count)
        return;
    const struct columns numbers = solver_numbers(solver, descriptors, UINT16_MAX);
    for (size_t p = 0; p < pointers.count; p++) {
        layout->packets = pointers.items[p].field;
        for (size_t c = 0; c < numbers.count; c++) {
            layout->count = numbers.items[c].field;
            if (could_be_count(solver, walk->search->format, descriptors, &pointers.items[p],
                               layout->count))
                search_types(solver, walk, descriptors, &pointers.items[p], numbers);
        }
    }
}

static void descend(struct solver *solver, const struct list_link *link,
                    const struct records *children, void *context)
{
    struct walk *walk = context;
    walk->layout.links[walk->level++] = *link;
    if (walk->level == walk->layout.depth)
        search_descriptors(solver, walk, children);
    else
        lists_search(solver, children, walk->shapes[walk->level], descend, walk);
    walk->level--;
}

void mesh_search_from(struct solver *solver, struct mesh_search *search, struct records top,
                      uint32_t tag, const struct list_shape *shapes, size_t depth)
{
    struct walk walk = {search, shapes, {.top = top, .tag = tag, .depth = depth}, 0};
    const size_t mark = solver->journal_length;
    for (size_t i = 0; i < top.count; i++)
        solver_claim(solver, top.at[i], top.stride);
    lists_search(solver, &top, shapes[0], descend, &walk);
    solver_undo(solver, mark);
}
