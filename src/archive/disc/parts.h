/* The files that a sheet (cue, CCD, MDS or TOC) refers to. */
#ifndef ARCHIVE_DISC_PARTS_H
#define ARCHIVE_DISC_PARTS_H

#include "archive/placed.h"

/* One of a sheet's `count` files. */
struct part_name {
    const char *stored;    /* as the sheet has it, or NULL where only the sheet's name tells */
    const char *extension; /* such as ".img", where `stored` is NULL */
    uint32_t index, count;
};

/* By its stored name, else by the sheet's own where that leaves no doubt. Either may have gained
 * ".ecm". Fails with a sentence that says what is missing, and abandons on a transient error. */
const struct member *part_find(struct arena *arena, const struct placed *sheet,
                               struct part_name name, struct error *error);

/* The bytes of a part, with any ECM packing undone. */
bool part_open(struct arena *arena, const struct placed *sheet, const struct member *part,
               const struct source **bytes, struct error *error);

/* A sheet that is text, as UTF-8, within LIMIT_TEXT_BYTES. */
bool sheet_read_text(struct arena *arena, const struct placed *sheet, char **text,
                     struct error *error);

/* Without the folders that a sheet may have before it. */
const char *part_base_name(const char *path);

#endif
