/* One target for each parser, for libFuzzer and for the seeded robustness tests. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include "writer/archives.h"

#include <eden/eden.h>

enum { SEEDS_A_TARGET = 4 };

struct target {
    const char *name;
    /* Valid inputs, numbered below SEEDS_A_TARGET. */
    struct bytes (*seed)(const struct target *target, int number);
    /* Puts the input among whatever files it needs, the first of which is the source. Returns how
     * many. */
    int (*stage)(const struct target *target, struct bytes input, struct stored_file *files);
    const char *folder; /* the part of the tree that the input bears on */
    int variant;
};

extern const struct target targets[];
extern const size_t target_count;

const struct target *find_target(const char *name);

struct outcome {
    uint64_t digest; /* of every name and byte that was read */
    size_t files, decoded, failures;
    bool lacked_memory;
};

/* The tree for an input, or NULL. Its memory is the writer's. */
struct eden_tree *open_target(const struct target *target, struct bytes input,
                              struct outcome *outcome);

/* Reads all of the target's folder. Aborts where the tree breaks a promise that holds for any
 * input. */
struct outcome walk_target(const struct target *target, struct eden_tree *tree);

/* What `edentool layout` would print of the tree. Empty on a failure, which `outcome` counts. */
struct bytes read_layout_file(struct eden_tree *tree, bool with_columns, struct outcome *outcome);

/* Whether the input is given as `-o layout=`, and the source is fixed. */
bool takes_layout_file(const struct target *target);

/* open_target(), then walk_target(). */
struct outcome run_target(const struct target *target, struct bytes input);

/* LZ77 a byte at a time, straight from the reference. Returns what it produced. */
struct bytes plain_lz77(struct bytes stream, size_t size);

#endif
