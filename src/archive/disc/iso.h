/* The directories of an ISO 9660 volume, with Joliet names where it has them. */
#ifndef ARCHIVE_DISC_ISO_H
#define ARCHIVE_DISC_ISO_H

#include "archive/disc/volume.h"

/* Call once the volume's surface has all its tracks. */
bool iso_open(struct arena *arena, const struct volume *volume, const struct catalog **root,
              struct error *error);

#endif
