/* An archive as its models see it: the other scenes, and the layouts that they all share. */
#ifndef MODEL_DECODE_ARCHIVE_H
#define MODEL_DECODE_ARCHIVE_H

#include "model/read/roots.h"
#include "model/solve/solve.h"

/* What a layout file says of each format. */
struct pins {
    struct layout of[MODEL_FORMATS];
};

/* How many scenes a layout has heard: the first sample, or also all that this left wanting. */
enum reach { FIRST_SAMPLE, WHOLE_ARCHIVE, REACHES };

/* What all scenes of one format in an archive share. */
struct shared_layout {
    struct layout layout;
    double measure; /* from scale_measure(), where the archive chooses its own scale */
};

typedef void resource_visitor(struct decode *decode, void *context);

/* The tree provides this. Embedded first in a larger struct. */
struct model_archive {
    const enum kind *kinds; /* of each resource that holds models */
    size_t count;
    const struct pins *pins; /* or NULL */
    bool keeps_wheels;       /* where they are stored */
    double scale;            /* or SCALE_AUTO */
    /* Skips a resource that is damaged or past a limit, and so fails only on a transient error. */
    bool (*visit)(const struct model_archive *archive, size_t index, resource_visitor *visitor,
                  void *context, struct error *error);
    /* archive_solve()'s layout, which is made once. NULL on failure. */
    const struct shared_layout *(*layout)(const struct model_archive *archive, size_t format,
                                          enum reach reach, struct error *error);
};

struct sampling {
    struct sample samples[LIMIT_SAMPLED_SCENES];
    struct solution solution;
};

/* All of the result lies in `arena`, and depends on the archive alone. `format` indexes
 * model_formats. */
const struct sampling *archive_solve(struct arena *arena, const struct model_archive *archive,
                                     size_t format, enum reach reach);

#endif
