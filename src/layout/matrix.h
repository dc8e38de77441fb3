/* The PlayStation's 3x3 matrix of 4.12 fixed-point shorts, taken as row-major. */
#ifndef LAYOUT_MATRIX_H
#define LAYOUT_MATRIX_H

#include "asset/geometry.h"
#include "layout/solver.h"

enum { MATRIX_BYTES = 18 };

/* With no shift. */
struct transform read_matrix(struct span bytes, uint64_t at);

/*
 * How nearly the field is a rotation in every record, perhaps scaled or mirrored: from 1 down to 0,
 * which rejects. The digest is of its values.
 */
double matrix_score(struct solver *solver, const struct records *records, uint32_t offset,
                    uint64_t *digest);

#endif
