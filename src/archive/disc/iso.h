/* The directories of an ISO 9660 volume, with Joliet names where it has them. */
#ifndef ARCHIVE_DISC_ISO_H
#define ARCHIVE_DISC_ISO_H

#include "archive/disc/volume.h"

/* Call once the volume's surface has all its tracks. A member's `place` is where its first record
 * lies, in bytes of user data from the start of the disc. */
bool iso_open(struct arena *arena, const struct volume *volume, const struct catalog **root,
              struct error *error);

/* The same, for names and places alone: listing reads no file. */
bool iso_survey(struct arena *arena, const struct volume *volume, const struct catalog **root,
                struct error *error);

#endif
