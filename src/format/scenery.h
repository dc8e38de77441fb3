/* Track scenery: groups of meshes, each group placed by the object that owns it. */
#ifndef FORMAT_SCENERY_H
#define FORMAT_SCENERY_H

#include "format/road.h"

struct scenery {
    struct mesh_format format;
    struct mesh_search search;
    struct chunks *chunks;
    const uint32_t *owners; /* for each group; set once the search has a winner */
    bool resolved;
};

/* Decides the search. A failure is a gap in the report, and leaves `resolved` false. */
void scenery_solve(struct model_job *job, struct scenery *scenery);

/* Adds each mesh as an object, and grows the chunks' bounds. `names` may label each chunk. */
void scenery_add(struct model_job *job, const struct scenery *scenery, const char *const *names,
                 run_adder *add, void *context);

/* Call last: reports what the winning layout left behind. */
void scenery_check(struct model_job *job, const struct scenery *scenery);

#endif
