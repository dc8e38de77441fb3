/* Every place that the table of fields allows for one field. */
#ifndef MODEL_SOLVE_CANDIDATES_H
#define MODEL_SOLVE_CANDIDATES_H

#include "base/arena.h"
#include "model/format.h"

struct candidates {
    struct place *places;
    size_t count;
};

/* Whether the place lies in its record, and on no byte that is stated or that a known field has. */
bool place_is_vacant(const struct model_format *format, const struct layout *layout,
                     enum field field, const struct place *place);

/* In order of preference. */
struct candidates candidates_of(struct arena *arena, const struct model_format *format,
                                const struct layout *layout, enum field field);

#endif
