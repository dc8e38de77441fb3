/* The state of one repacking, which offer.c gathers, finish.c applies and check.c confirms. */
#ifndef TREE_EDITS_EDITS_H
#define TREE_EDITS_EDITS_H

#include "base/limits.h"
#include "repack/edit.h"
#include "tree/folders/derived.h"

/* An offered file that differs from the tree's. */
struct change {
    struct change *next;
    struct arena arena; /* that holds it */
    struct edit file;
    const char *path;      /* with bare numbers, which no edit of a script can alter */
    struct stored *stored; /* whose bytes it bears on */
    const char *stored_path;
    /* For a picture or sound: the file that it replaces. `type` is NULL for stored bytes. */
    struct resource *resource, *home;
    const struct derived_type *type;
    size_t index;
    bool is_exact;
};

/* New bytes for a sub-block or a file. */
struct renewal {
    struct stored *stored;
    const char *name; /* of an edit that led to it */
    const struct source *bytes;
    bool is_packed; /* into its container */
};

/* Where a disc in a folder of outputs has taken another name. */
struct move {
    const char *from, *to;
};

struct eden_edits {
    struct eden_tree *tree;
    pthread_mutex_t lock; /* guards the next two */
    struct change *offered;
    uint64_t offered_bytes;

    struct folder shelf;     /* never listed; its arena holds the rest, and the outputs' nodes */
    struct change **changes; /* by path */
    struct renewal *renewals;
    struct eden_output *outputs;
    struct move *moves;
    size_t change_count, renewal_count, output_count, move_count;
    struct report report;
    char name[LIMIT_NAME_BYTES + 1]; /* of the first output */
    bool is_finished;
};

#endif
