/* Where a PlayStation face record keeps its UVs and material,
 * judged by the material's rectangle. */
#ifndef LAYOUT_UV_H
#define LAYOUT_UV_H

#include "layout/mesh.h"

/* In texels. One with no width is unusable. */
struct rectangle {
    uint32_t x, y, width, height;
};

struct rectangles {
    struct rectangle *items; /* one for each material */
    size_t count;
    uint32_t offset; /* of the four numbers in their record */
};

enum uv_origin {
    UV_IN_RECTANGLE, /* added to the rectangle's corner, modulo 256 */
    UV_IN_PAGE,
};

/* A face's UVs: as stored, or after uv_localise() from the corner of its rectangle. */
struct uvs {
    int32_t u[4], v[4];
    size_t count;
};

struct uvs uv_read(struct span bytes, uint64_t at, uint32_t step, size_t count);
struct uvs uv_localise(struct uvs stored, struct rectangle rectangle, enum uv_origin origin);
bool uv_is_inside(const struct uvs *local, struct rectangle rectangle);

/* 0 unless the face lies inside the rectangle and has an area;
 * then 1 to 1.5 by how much it fills. */
double uv_fit(const struct uvs *local, struct rectangle rectangle);

/* Face records of one kind. */
struct uv_question {
    const char *name;
    struct records faces;
    const uint32_t *descriptors; /* each one's, which may hold the material; or NULL */
    uint32_t descriptor_stride;
    uint32_t taken, descriptor_taken; /* a bit for each byte that is already explained */
    size_t corners;
    bool origin_is_stated; /* as UV_IN_RECTANGLE */
};

struct uv_layout {
    struct spread uvs; /* of u, with v after each; a width of 0 means unresolved */
    struct field material;
    bool in_descriptor;
    enum uv_origin origin;
    double margin;
};

bool uv_solve(struct solver *solver, const struct uv_question *question,
              const struct rectangles *rectangles, struct uv_layout *layout, struct error *why);
void uv_report(struct solver *solver, const char *name, const struct uv_layout *layout);

uint32_t spread_mask(struct spread spread, size_t count);
uint32_t field_mask(struct field field);

/* False where the face names no usable material. */
bool uv_of_face(const struct solver *solver, const struct uv_layout *layout,
                const struct rectangles *rectangles, uint32_t face, uint32_t descriptor,
                size_t corners, uint32_t *material, struct uvs *local);

#endif
