/* Grants wishes, a palette at a time: by new entries where it has one rectangle, and by indices. */
#ifndef REPACK_PICTURES_PALETTES_H
#define REPACK_PICTURES_PALETTES_H

#include "repack/pictures/users.h"
#include "repack/pictures/wishes.h"

/* `met_shared` marks each painting whose colours a shared palette lacks. */
bool palettes_grant(struct canvas *canvas, const struct users *users, const struct wishes *wishes,
                    bool *met_shared);

#endif
