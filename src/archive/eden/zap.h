/* Eden's ZAP: LZ77 entries followed by a tree of their names. */
#ifndef ARCHIVE_EDEN_ZAP_H
#define ARCHIVE_EDEN_ZAP_H

#include "archive/catalog.h"

bool zap_has_magic(struct span head);

/* Where the name tree cannot be read, the entries are numbered and a problem member says why. */
bool zap_open(struct arena *arena, const struct source *file, const struct catalog **root,
              struct error *error);

/* The first entry of this name in any folder and any ASCII case. No other entry is read. */
bool zap_find(struct arena *arena, const struct catalog *root, const char *name,
              struct member *found, struct error *error);

#endif
