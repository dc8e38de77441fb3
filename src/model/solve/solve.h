/* Sample scenes in, layout out. */
#ifndef MODEL_SOLVE_SOLVE_H
#define MODEL_SOLVE_SOLVE_H

#include "model/solve/verdict.h"

struct solution {
    struct layout layout;
    const struct ranking *rankings[FIELD_COUNT]; /* for each open field that was asked about */
    size_t scenes;
};

/* Answers what `pins` does not, and checks what it does. The rankings go in `arena`. */
void layout_solve(struct arena *arena, const struct model_format *format, const struct layout *pins,
                  const struct sample *samples, size_t count, struct solution *solution);

/* Gives the layout the bases of one bank. The archive's stand only where
 * its scenes leave a doubt. */
void layout_solve_bank(struct arena *arena, const struct model_format *format,
                       const struct sample *samples, size_t count, struct layout *layout);

/* A field that this scene finds wanting, so that it could teach the
 * layout something; or NO_FIELD. */
enum field layout_falls_short(struct survey *survey, const struct bank_facts *bank);

#endif
