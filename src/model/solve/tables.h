/* Where V-Rally 2's PlayStation root keeps its tables, judged by what their records must satisfy.
 */
#ifndef MODEL_SOLVE_TABLES_H
#define MODEL_SOLVE_TABLES_H

#include "model/solve/question.h"

extern const struct question object_table, road_table, mapping_table, clut_table;

#endif
