/* Tells the user how near the result is to an edit, and what else it has changed. */
#ifndef REPACK_PICTURES_OUTCOME_H
#define REPACK_PICTURES_OUTCOME_H

#include "repack/pictures/users.h"
#include "repack/pictures/wishes.h"

/* Notes the colour error and the ignored pixels. Returns whether the picture is just as painted. */
bool outcome_measure(const struct canvas *canvas, size_t painting, const bool *is_stored);

/* Notes the materials and palette variants that share the texels which a painting has changed. */
void outcome_name_sharers(const struct canvas *canvas, const struct users *users,
                          const struct wishes *wishes);

#endif
