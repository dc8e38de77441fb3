/* Where a count is in no candidate field, a stray number can pass for it
 * and give part of a model. */
#ifndef MODEL_LEFTOVERS_H
#define MODEL_LEFTOVERS_H

#include "model/records.h"

/* The count whose lists go on past it, or NO_FIELD. Call once all else is claimed. */
enum field count_that_stops_short(struct survey *survey);

/* Every place that a word of an object, group, mesh or descriptor could point to, as claims. */
struct claims *targets_find(const struct survey *survey);

/* Whether other data starts here, as it does after an array whose length is right. */
bool is_boundary(struct survey *survey, struct claims *targets, uint64_t at);

#endif
