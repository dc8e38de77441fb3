/* Notices faces that a layout with a count for each type leaves unread. */
#ifndef MODEL_MISSED_TYPES_H
#define MODEL_MISSED_TYPES_H

#include "model/records.h"

/* A type with no count, where the descriptors seem to count faces that
 * no run covers; or NO_FIELD. */
enum field type_that_is_missed(const struct survey *survey);

#endif
