/* What a decoder found out, and on what evidence. It becomes info.json and error.txt. */
#ifndef ASSET_REPORT_H
#define ASSET_REPORT_H

#include "base/arena.h"

#include <stdint.h>

enum basis { BASIS_STATED, BASIS_SOLVED, BASIS_ASSUMED, BASIS_UNRESOLVED };

struct problem {
    enum cause cause;
    const char *text;
};

/* A named number, or a named text if `text` is set. */
struct fact {
    const char *name, *text;
    uint64_t number;
};

struct layer {
    const char *name;
    enum basis basis;
};

struct report {
    struct arena *arena;
    struct problem *problems; /* what is missing from the result */
    const char **notes;       /* harmless quirks, and assumptions */
    struct fact *facts;
    struct layer *layers;
    const char **assumptions; /* the notes that a model file repeats */
    size_t problem_count, note_count, fact_count, layer_count, assumption_count;
};

void report_problem(struct report *report, enum cause cause, const char *format, ...)
    PRINTF_LIKE(3, 4);
void report_assumption(struct report *report, const char *text);
void report_note(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds to the number of this name. Names are never copied. */
void report_count(struct report *report, const char *name, uint64_t number);
void report_text(struct report *report, const char *name, const char *text);

/* A layer rests on the weakest basis that it is given. */
void report_layer(struct report *report, const char *name, enum basis basis);
/* Marks the layer unresolved, and says how much is missing and why. */
void report_gap(struct report *report, const char *layer, const char *missing,
                const struct error *why);

#endif
