/* Finds a table from a root whose fields are all unstated, by what the table's records must
 * satisfy. */
#ifndef LAYOUT_ROOT_H
#define LAYOUT_ROOT_H

#include "layout/solver.h"

/* The other games' roots are 0x4C bytes long; this leaves room for a longer one. */
enum { ROOT_FIRST_FIELD = 4, ROOT_SEARCHED = 0x60 };

typedef bool record_test(struct span bytes, uint32_t record);

struct root_table {
    uint32_t at, count, stride;
    struct field field;
    struct ballot ballot;
};

/* Offers the longest table of this stride to `table`, which starts as zero and may be offered
 * others. */
void root_search_table(struct solver *solver, uint32_t stride, record_test *test,
                       struct root_table *table);

/* The field that points nearest below `entry`, on the same grid of `stride`. Its width is 0 if
 * none. */
struct field root_field_below(const struct solver *solver, uint32_t entry, uint32_t stride);

/* Unexplained bytes from `at` to the next table of a root that is known to be pointer and count
 * pairs. */
uint32_t root_room(struct solver *solver, uint32_t at, uint32_t root_size);

#endif
