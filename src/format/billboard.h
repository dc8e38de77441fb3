/* NFS5's type-7 record: the size, UVs and material of a sprite. */
#ifndef FORMAT_BILLBOARD_H
#define FORMAT_BILLBOARD_H

#include "format/models.h"

enum { BILLBOARD_BYTES = 20 };

struct billboard_layout {
    struct uv_layout look;
    uint32_t size; /* the offset of two shorts */
    double size_margin;
};

bool billboard_solve(struct model_job *job, const struct records *records,
                     struct billboard_layout *layout, struct error *why);
void billboard_report(struct model_job *job, const struct billboard_layout *layout);

/* Whether these bytes are still unexplained, and read as such a record. */
bool billboard_is_sound(struct model_job *job, const struct billboard_layout *layout,
                        uint32_t record);

/* Upright on `foot`, turned by the low twelve bits of `angle`. */
void billboard_add(struct model_job *job, const struct billboard_layout *layout, uint32_t record,
                   const char *name, struct vec3 foot, uint32_t angle);

#endif
