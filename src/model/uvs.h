/* The UVs of a PlayStation face, which count from its material's rectangle. */
#ifndef MODEL_UVS_H
#define MODEL_UVS_H

#include "asset/image.h"
#include "model/materials.h"

/* In texels. A triangle has its last corner twice. */
struct uvs {
    int32_t u[4], v[4];
    size_t count;
};

/* `offsets` are those of each corner's pair of bytes. */
static inline struct uvs uvs_read(struct span bytes, uint64_t at, const uint8_t offsets[4],
                                  size_t count)
{
    struct uvs uvs = {.count = count};
    for (size_t i = 0; i < 4; i++) {
        const uint64_t pair = at + offsets[i < 3 ? i : count - 1];
        uvs.u[i] = span_u8(bytes, pair);
        uvs.v[i] = span_u8(bytes, pair + 1);
    }
    return uvs;
}

static inline int32_t lowest_of(const int32_t values[4])
{
    const int32_t first = values[0] < values[1] ? values[0] : values[1];
    const int32_t second = values[2] < values[3] ? values[2] : values[3];
    return first < second ? first : second;
}

static inline int32_t highest_of(const int32_t values[4])
{
    const int32_t first = values[0] > values[1] ? values[0] : values[1];
    const int32_t second = values[2] > values[3] ? values[2] : values[3];
    return first > second ? first : second;
}

/* An offset that wraps past the page's edge is a negative one, where
 * that keeps the face together. */
static inline void localise_axis(int32_t values[4], uint32_t start, uint32_t size,
                                 enum choice origin)
{
    const int32_t corner = (int32_t)(start % PAGE_SIDE);
    if (origin == CHOICE_FROM_PAGE) {
        for (size_t i = 0; i < 4; i++)
            values[i] -= corner;
        return;
    }
    if (highest_of(values) <= (int32_t)size)
        return;
    int32_t wrapped[4];
    for (size_t i = 0; i < 4; i++)
        wrapped[i] = ((corner + values[i]) & (PAGE_SIDE - 1)) - corner;
    const bool wraps =
        highest_of(wrapped) - lowest_of(wrapped) <= highest_of(values) - lowest_of(values);
    for (size_t i = 0; i < 4; i++)
        values[i] = wraps ? wrapped[i] : values[i];
}

/* The same UVs, counted from the corner of the rectangle. */
static inline struct uvs uvs_localise(struct uvs stored, struct rectangle rectangle,
                                      enum choice origin)
{
    localise_axis(stored.u, rectangle.x, rectangle.width, origin);
    localise_axis(stored.v, rectangle.y, rectangle.height, origin);
    return stored;
}

/* A UV on the far edge is as usual as one on the last texel. */
static inline bool uvs_are_inside(const struct uvs *local, struct rectangle rectangle)
{
    bool are_inside = rectangle.width != 0;
    for (size_t i = 0; i < 4; i++)
        are_inside &= ((uint32_t)local->u[i] <= rectangle.width) &
                      ((uint32_t)local->v[i] <= rectangle.height);
    return are_inside;
}

/* A track face's material. */
static inline uint32_t face_material(struct survey *survey, enum field field, uint32_t face,
                                     uint32_t descriptor)
{
    const bool in_descriptor = place_of(survey->layout, field)->form.record == RECORD_DESCRIPTOR;
    return field_value(survey, field, in_descriptor ? descriptor : face);
}

/* Its UVs, from the corner of that material's rectangle. */
static inline struct uvs face_uvs(const struct survey *survey, enum field field, uint32_t face,
                                  struct rectangle rectangle)
{
    const struct place *place = place_of(survey->layout, field);
    return uvs_localise(
        uvs_read(survey->bytes, face, place->corners, place->form.shape == SHAPE_3_UVS ? 3 : 4),
        rectangle, place->form.choice);
}

#endif
