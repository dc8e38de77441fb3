/* An edited PNG beside the picture that it replaces. */
#ifndef REPACK_PICTURES_PAINTING_H
#define REPACK_PICTURES_PAINTING_H

#include "asset/image.h"
#include "repack/edit.h"

struct painting {
    const char *name;
    const struct image *image;
    size_t pixel_count;
    /* Packed colours. `wanted` equals `served` wherever nothing was edited. */
    uint32_t *served, *wanted;
};

bool painting_read(struct arena *arena, const struct image *image, struct edit file,
                   struct painting *painting, struct error *error);

/* Every pixel as a packed colour, greys included. */
uint32_t *painting_render(struct arena *arena, const struct image *image);

static inline bool painting_changes(const struct painting *painting, size_t pixel)
{
    return painting->wanted[pixel] != painting->served[pixel];
}

#endif
