/* Where a material keeps its rectangle and its texture page. */
#ifndef MODEL_SOLVE_PAGES_H
#define MODEL_SOLVE_PAGES_H

#include "model/solve/question.h"

extern const struct question material_rectangles, material_pages;

#endif
