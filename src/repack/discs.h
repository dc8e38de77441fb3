/* A disc with some of its files replaced. */
#ifndef REPACK_DISCS_H
#define REPACK_DISCS_H

#include "archive/catalog.h"
#include "repack/edit.h"

struct new_disc {
    const struct source *image;
    const struct source *sheet; /* a cue sheet; NULL for a lone image of 2048-byte sectors */
    /* Each replacement as the new disc serves it. Whole sectors have new addresses and codes. */
    const struct source **files;
};

/* `root` is disc_open()'s or disc_open_alone()'s. The sheet calls the image `image_name`. */
bool disc_rewrite(struct arena *arena, const struct catalog *root, const char *image_name,
                  const struct replacement *replacements, size_t count, struct new_disc *out,
                  struct report *report, struct error *error);

#endif
