/* The triangle strips of V-Rally 2 PC, shared by its cars and its tracks. All of this is stated. */
#ifndef MODEL_STRIPS_H
#define MODEL_STRIPS_H

#include "model/records.h"

enum { STRIP_HEADER = 4, PLAIN_CORNER = 4, TEXTURED_CORNER = 12 };
enum { CORNER_POSITION = 0, CORNER_NORMAL = 2, CORNER_U = 4, CORNER_V = 8 };

/* The fourth index of a triangle repeats the third. */
struct face {
    uint16_t index[4];
};

struct strips {
    uint32_t at, count, corners;
    uint8_t texture; /* a page, or in a track perhaps a material */
    bool is_textured, is_plain, is_auxiliary;
    uint32_t bytes, triangles; /* only strips_measure() finds these */
};

static inline uint32_t strips_corner_bytes(const struct strips *strips)
{
    return strips->is_textured ? TEXTURED_CORNER : PLAIN_CORNER;
}

struct strips strips_describe(const struct survey *survey, uint32_t descriptor);

/* Walks the stream. False where its flags are unknown, or it leaves the resource. */
bool strips_measure(const struct survey *survey, struct strips *strips);

/* Turns each corner into a number, and hands on each triangle of those, wound alike. */
struct expander {
    uint32_t (*corner)(void *context, struct span corner);
    void (*triangle)(void *context, uint32_t a, uint32_t b, uint32_t c);
    void *context;
};

/* Inline, so that the two calls are too. */
static inline void strips_expand(struct span bytes, const struct strips *strips,
                                 struct expander expander)
{
    uint64_t at = strips->at;
    for (uint32_t i = 0; i < strips->count; i++) {
        const uint32_t corners = span_u16(bytes, at);
        uint32_t last[2] = {0};
        at += STRIP_HEADER;
        for (uint32_t k = 0; corners > 2 && k < corners; k++) {
            const uint32_t next = expander.corner(
                expander.context, span_slice(bytes, at + (uint64_t)k * strips_corner_bytes(strips),
                                             strips_corner_bytes(strips)));
            /* Replacing the two in turn is what alternates the winding. */
            if (k >= 2)
                expander.triangle(expander.context, last[0], last[1], next);
            last[k % 2] = next;
        }
        at += (uint64_t)corners * strips_corner_bytes(strips);
    }
}

/* Fills `faces`, which has room for `triangles`. Returns how many name three different vertices. */
uint32_t strips_faces(const struct survey *survey, uint32_t descriptor, struct face *faces);

#endif
