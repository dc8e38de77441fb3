/* A scene as the solver sees it: its bytes, and the little that matters of its bank. */
#ifndef MODEL_SOLVE_SAMPLE_H
#define MODEL_SOLVE_SAMPLE_H

#include "media/bank.h"

/* One axis of a PlayStation upload in video memory. */
struct extent {
    uint32_t size;
    uint32_t position; /* UINT32_MAX unless the upload says where it goes */
};

/* All zero where a scene has no bank. */
struct bank_facts {
    uint32_t width, height; /* of a PlayStation bank's image, in texels */
    struct extent pages, palette_columns, palette_rows;
    const bool *blank_pages, *blank_palettes; /* all zero, so that nothing can be using them */
};

struct sample {
    struct span bytes; /* from the root */
    struct bank_facts bank;
};

struct bank_facts bank_facts_of(struct arena *arena, const struct bank *bank);

#endif
