/* Where a PlayStation bank was loaded. A wrong base gives plausible wrong colours, so a doubt gives
 * none. */
#ifndef MODEL_SOLVE_BASES_H
#define MODEL_SOLVE_BASES_H

#include "model/solve/question.h"

extern const struct question page_base, palette_base;

#endif
