/* Finds the scenes in a resource, and tells the format of each. */
#ifndef MODEL_READ_ROOTS_H
#define MODEL_READ_ROOTS_H

#include "base/limits.h"
#include "media/format.h"
#include "model/format.h"

enum { ROOT_TYPE = 0, ROOT_VERSION = 2, TYPE_TRACK = 1 };
enum { MODEL_FORMATS = 6 };

extern const struct model_format *const model_formats[MODEL_FORMATS];

struct root {
    const struct model_format *format; /* NULL for an unknown version */
    struct span bytes;                 /* from the root to the end of the resource */
    size_t extent;                     /* up to the next root */
};

struct roots {
    struct root items[LIMIT_SCENES];
    size_t count;
    bool has_more; /* than the limit */
};

bool roots_probe(struct probe *probe);

struct roots roots_find(struct span bytes, bool long_records);

/* The same for a sub-block. Every user of a bank asks for its neighbours' roots, so the place of a
 * lone one is remembered. */
struct roots roots_of(const struct block_view *block, uint32_t index, struct span bytes);

#endif
