/* Statistics of the bytes that no field explains, from which a person could find a missing one. */
#ifndef MODEL_SOLVE_COLUMNS_H
#define MODEL_SOLVE_COLUMNS_H

#include "model/layout.h"
#include "model/solve/sample.h"

struct model_format;

/* One number, across all records of a kind. */
struct column {
    uint32_t offset, width;
    uint32_t lowest, highest;
    size_t distinct;
    size_t pointing; /* records in which it could point to unexplained data */
};

struct record_columns {
    size_t records;
    struct column *items;
    size_t count;
};

/* Fills one entry for each kind of record that the layout reaches. */
void columns_measure(struct arena *arena, const struct model_format *format,
                     const struct layout *layout, const struct sample *samples, size_t count,
                     struct record_columns columns[RECORD_KINDS]);

#endif
