/* Eden's ZAP: LZ77 entries followed by a tree of their names. */
#ifndef ARCHIVE_EDEN_ZAP_H
#define ARCHIVE_EDEN_ZAP_H

#include "archive/catalog.h"

/* Where the header's fields lie. */
enum { ZAP_VERSION = 4, ZAP_SIZE = 8, ZAP_COUNT = 12, ZAP_OFFSETS = 16 };
/* An entry starts with its unpacked size. */
enum { ZAP_ENTRY_HEADER = 4 };

bool zap_has_magic(struct span head);

/* Where the name tree cannot be read, the entries are numbered and a problem member says why. */
bool zap_open(struct arena *arena, const struct source *file, const struct catalog **root,
              struct error *error);

/* The archive itself. A member's `place` counts from 1 in its table of offsets. */
const struct source *zap_source(const struct catalog *root);

/* The files of all folders by number, in the order of their paths. A name has no folder in it. */
size_t zap_count(const struct catalog *root);
const char *zap_name(const struct catalog *root, size_t index);
/* Reads no other entry. */
struct member zap_member(struct arena *arena, const struct catalog *root, size_t index);

#endif
