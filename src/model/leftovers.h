/* Where a count is in no candidate field, a stray number can pass for it and give part of a model.
 */
#ifndef MODEL_LEFTOVERS_H
#define MODEL_LEFTOVERS_H

#include "model/records.h"

/* The count whose lists go on past it, or NO_FIELD. Call once all else is claimed. */
enum field count_that_stops_short(struct survey *survey);

#endif
