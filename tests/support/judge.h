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
};

struct judgement judge_model(const struct design *design, const char *folder);

#endif
