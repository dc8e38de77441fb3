/* Names for the blocks of a PAK. No label is better than a wrong one. */
#ifndef MEDIA_LABELS_H
#define MEDIA_LABELS_H

#include "media/format.h"

/* Each fills in some of `labels`, one for each of `count` blocks, with text that is not yet a safe
 * name. */

/* Rows of a keyword, a block number and a quoted label. */
void labels_from_script(struct arena *arena, struct span script, const char **labels,
                        uint32_t count);

/* NFS5's compiled table, whose layout is unknown: its names are taken only if their count fits. */
bool labels_from_compiled_script(struct arena *arena, struct span script, const bool *occupied,
                                 const char **labels, uint32_t count, struct error *error);

/* From a build path in the first bytes of a sub-block, or NULL. */
const char *label_from_build_path(struct arena *arena, struct span head, bool *is_background);

#endif
