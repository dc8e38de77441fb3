/* Compares the model in a folder of the open tree with the design that it was written from. */
#ifndef SUPPORT_JUDGE_H
#define SUPPORT_JUDGE_H

#include "support/obj.h"

enum verdict {
    WHOLE,    /* every triangle and texel is right, and there is no error.txt */
    ADMITTED, /* what is there is right, and error.txt says that something is not */
    REFUSED,  /* there is no model, and error.txt says why */
    WRONG,
    VERDICTS,
};

struct judgement {
    enum verdict verdict;
    const char *why;
    size_t
        lacking; /* of an admitted model: triangles that are missing or have lost their texture */
};

/* Loose parts are expected where they are stored. */
struct judgement judge_model(const struct design *design, const char *folder);

/* A point of a design, in the axes and units of edenfs's models. */
struct point to_output(enum model_kind kind, struct point point);

#endif
