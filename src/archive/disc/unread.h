/* Images and archives that are known by their content, but not read. */
#ifndef ARCHIVE_DISC_UNREAD_H
#define ARCHIVE_DISC_UNREAD_H

#include "archive/disc/wrapper.h"

bool unread_recognise(struct arena *arena, struct ends ends);

/* Always fails, with the name of the format and the way out. */
bool unread_refuse(struct arena *arena, const struct placed *file, struct error *error);

#endif
