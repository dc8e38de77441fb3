/* Edited PNGs, back into the bank or TIM that they came from. */
#ifndef REPACK_PICTURES_H
#define REPACK_PICTURES_H

#include "asset/asset.h"
#include "repack/edit.h"

struct picture_edit {
    struct edit file;
    const struct image *image; /* as it is served: a view of the stored bytes */
    bool is_exact; /* set if, after all edits, picture_differs() will find no difference */
};

/* By pixels. Refuses what is no PNG, or has another size. */
bool picture_differs(struct arena *scratch, const struct image *image, struct edit file,
                     bool *differs, struct error *error);

/* One of the stored bytes that the image shows, which tells whose they are. */
const uint8_t *picture_home(const struct image *image);

/* The resource that the edits bear on, and all that decodes from its block. */
struct picture_store {
    struct span stored;
    const struct asset *own;
    const struct asset *const *assets; /* by sub-block; NULL where none is needed */
    size_t asset_count;
};

/* `out` gets the stored bytes with all the edits. */
bool pictures_apply(struct arena *arena, const struct picture_store *store,
                    struct picture_edit *edits, size_t count, struct span *out,
                    struct report *report, struct error *error);

#endif
