/* Which files of one folder are containers, and which are only parts of a disc that another is. */
#ifndef TREE_FOLDERS_CENSUS_H
#define TREE_FOLDERS_CENSUS_H

#include "tree/folders/containers.h"

struct counted {
    struct holding holding;            /* with its `sheet` set, for a part */
    const struct container *container; /* NULL if it is none */
    const struct error *problem;       /* what kept its first bytes from being read */
    bool is_private;                   /* it is, or one of the files that it is made of */
    bool is_repeat; /* a part, or a second sheet for one image: its disc is shown by another file */
};

/* One for each of the indexed `members`, which `like.placed.beside` must list in the same order.
 * A part is not read, as long as its sheet has a usual extension. */
struct counted *census_take(struct arena *arena, const struct members *members,
                            struct holding like);

/* Looks only at what may be a sheet for the member of this name. Sets `parts` to the sheet and all
 * its files, and returns NULL if there is none. */
const struct sheet *census_find_sheet(struct arena *arena, const struct members *members,
                                      const struct holding *part, struct members *parts);

#endif
