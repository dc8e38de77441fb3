/* Where the meshes of a car stand, and which of them are its wheels. */
#ifndef MODEL_PLACEMENT_H
#define MODEL_PLACEMENT_H

#include "model/records.h"

/* One mesh of a car. */
struct part_of_car {
    const struct vec3 *points; /* each vertex that a face uses, as stored */
    size_t point_count;
    struct transform transform;
    struct box bounds; /* under the transform; empty for a mesh with no face */
};

/* The matrix of one record, with no shift. A field that is nowhere gives the identity. */
struct transform matrix_read(const struct survey *survey, enum field field, uint32_t record);

/* Whether the field is a rotation in nearly all the records, perhaps scaled or mirrored. */
bool matrices_are_orthogonal(const struct survey *survey, enum field field,
                             const struct records *records);

/* Fills `car_parts`, each where it is stored. */
void car_parts_read(struct survey *survey);

struct transform mesh_transform(const struct survey *survey, size_t mesh);
void part_place(struct part_of_car *part, struct transform transform);
struct box car_bounds(const struct part_of_car *parts, size_t count);

/* The box in the car's header, in whichever order of its numbers suits `bounds` best. */
struct box car_stated_box(const struct survey *survey, struct box bounds);

/* Replaces `car_parts` with placed ones. */
const char *car_parts_place(struct survey *survey);

enum { WHEELS = 4 };

struct wheels {
    size_t loose;     /* wheels that lie at the origin */
    size_t piled;     /* other small parts that do */
    size_t on_origin; /* small parts of any shape that cover it */
    bool are_in_corners;
    size_t mesh[WHEELS]; /* the first four loose ones; or else by corner, low x and low z first */
};

struct wheels wheels_find(const struct part_of_car *parts, size_t count);

#endif
