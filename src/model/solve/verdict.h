/* Decides a question from the summed evidence. */
#ifndef MODEL_SOLVE_VERDICT_H
#define MODEL_SOLVE_VERDICT_H

#include "model/solve/hearing.h"

enum { MOST_RANKED = 5 };

/* The best candidates of a question that stayed open, for an owner to choose among. */
struct ranking {
    enum field fields[MOST_FIELDS];
    size_t count;
    struct {
        struct place places[MOST_FIELDS];
        size_t place_count; /* fewer than the fields, where it lost before the rest were tried */
        double score;
        const char *why_lost;
    } items[MOST_RANKED];
};

/* Puts the answers, or the obstacle, in the layout. Fills `ranking` if the question stays open.
 * Returns the best score, or 0. */
double question_ask(struct bench *bench, const struct question *question, struct ranking *ranking);

#endif
