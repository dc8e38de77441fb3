/* Lists that hang from records by a pointer and a count, when the place of neither is stated. */
#ifndef LAYOUT_LISTS_H
#define LAYOUT_LISTS_H

#include "layout/solver.h"

struct list_shape {
    const char *name;
    uint32_t stride;
    uint32_t header;    /* bytes before the first record, which may hold the count */
    bool may_be_single; /* each list may be one record, with no count anywhere */
    /* Where `pool_count` is set, lists must lie on the entries of this table. */
    uint32_t pool_at, pool_count;
};

enum count_place { COUNT_IN_RECORD, COUNT_IN_HEADER, COUNT_IS_ONE };

struct list_link {
    struct list_shape shape;
    struct field pointer, count;
    enum count_place place;
};

/* Where the list of a record starts, and how many it holds. */
uint32_t list_start(const struct solver *solver, const struct list_link *link, uint32_t record);
uint32_t list_count(const struct solver *solver, const struct list_link *link, uint32_t record);

/* Whether the record has a list that is not empty and lies on unexplained bytes. */
bool list_is_unexplained(struct solver *solver, const struct list_link *link, uint32_t record);

typedef void list_visitor(struct solver *solver, const struct list_link *link,
                          const struct records *children, void *context);

/*
 * Visits every link whose lists lie on unexplained bytes and are disjoint, or start together.
 * During the visit they are claimed, and `children` has each record once, however many lists share
 * it.
 */
void lists_search(struct solver *solver, const struct records *parents, struct list_shape shape,
                  list_visitor *visit, void *context);

/* Claims the lists and gives their records, shared ones again for each parent. False if out of
 * bounds. */
bool lists_follow(struct solver *solver, const struct records *parents,
                  const struct list_link *link, struct records *children);

void list_report(struct solver *solver, const struct list_link *link, double margin);

#endif
