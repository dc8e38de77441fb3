/* Edits pictures of the open tree, and saves them as an editor might. */
#ifndef SUPPORT_PAINTING_H
#define SUPPORT_PAINTING_H

#include "support/repacking.h"

struct sheet {
    const char *path;
    int width, height;
    uint32_t *pixels; /* as in struct picture */
};

struct png_form {
    int colour_type,
        depth; /* libpng's; grey takes the red channel, a palette at most 256 colours */
    bool is_interlaced;
};

struct sheet sheet_at(const char *path);
uint32_t *sheet_pixel(struct sheet sheet, int x, int y);

/* With a gamma of 1, which must not be applied. */
struct edited_file sheet_saved_as(struct sheet sheet, struct png_form form);
struct edited_file sheet_saved(struct sheet sheet);

/* The open tree must show it. */
void assert_sheet(struct sheet sheet);

#endif
