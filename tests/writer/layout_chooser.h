/* For the files that choose a layout: records with fields at random offsets. */
#ifndef WRITER_LAYOUT_CHOOSER_H
#define WRITER_LAYOUT_CHOOSER_H

#include "writer/layout.h"

struct chooser {
    struct written_layout *layout;
    struct rng rng;
};

void form_start(struct chooser *chooser, enum form_name form, int size);
void form_reserve(struct chooser *chooser, enum form_name form, int offset, int length);
/* Reserves a free place, chosen by lot. */
int form_choose(struct chooser *chooser, enum form_name form, int length, int alignment);
void form_add(struct chooser *chooser, enum form_name form, enum field_name field, int width);
void form_add_at(struct chooser *chooser, enum form_name form, enum field_name field, int offset,
                 int width);
/* A pointer and its count, together unless ROUGH_COUNTS_APART. */
void form_add_list(struct chooser *chooser, enum form_name form, enum field_name pointer,
                   enum field_name count);

/* The list of descriptors in the mesh form, which must have been started, and all below it. */
void choose_mesh_contents(struct chooser *chooser);

#endif
