/* Says in plain words why a survey stopped. */
#ifndef MODEL_READ_GAPS_H
#define MODEL_READ_GAPS_H

#include "model/records.h"

/* Returns false, so that a caller can end with it. */
bool gap_explain(const struct layout *layout, struct gap gap, struct error *why);

/* Fails, saying why, if a field from `first` to `last` is open. */
bool fields_are_known(const struct layout *layout, enum field first, enum field last,
                      struct error *why);

#endif
