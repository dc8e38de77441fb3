/* A bundle is a ZIP or 7z archive. Its files are unpacked as far as reads need. */
#ifndef ARCHIVE_HOST_BUNDLE_H
#define ARCHIVE_HOST_BUNDLE_H

#include "archive/host/bundle_unpack.h"
#include "archive/placed.h"

bool bundle_has_magic(struct span head);

/* The last part of a split ZIP has a signature only at its end. */
bool bundle_ends_split(struct span tail);

/* Reads the index alone. Every listing gives the same source for the same file. */
bool bundle_open(struct arena *arena, const struct placed *placed, const struct catalog **root,
                 struct error *error);

#endif
