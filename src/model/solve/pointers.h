/* Quick tests of whether a field could be a pointer, or a count of faces. */
#ifndef MODEL_SOLVE_POINTERS_H
#define MODEL_SOLVE_POINTERS_H

#include "model/leftovers.h"
#include "model/solve/question.h"

/* Whether the word could be a pointer to data that is still unexplained. */
static inline bool could_be_pointer(const struct survey *survey, uint32_t word)
{
    return (word % 2 == 0) & claims_byte_is_free(survey->claims, word);
}

/* Objects unless the field could be such a pointer in most of the records that fill it. */
const char *screen_pointer(struct survey *survey, enum field field, const struct records *records);

/* A quick look at the first few records, which rules out all large
 * numbers and perhaps constants. */
const char *screen_count(struct survey *survey, enum field field, bool must_vary);

#endif
