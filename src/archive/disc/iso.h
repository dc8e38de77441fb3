/* The ISO 9660 file system of a data track, with Joliet names where it has them. */
#ifndef ARCHIVE_DISC_ISO_H
#define ARCHIVE_DISC_ISO_H

#include "archive/catalog.h"

/* Finds the sector size by content. Fails with CAUSE_FOREIGN where there is no volume. */
bool iso_open(struct arena *arena, const struct source *track, const char *image_name,
              const struct catalog **root, struct error *error);

#endif
