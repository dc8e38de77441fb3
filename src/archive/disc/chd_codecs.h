/* The ways in which one hunk of a CHD is packed. */
#ifndef ARCHIVE_DISC_CHD_CODECS_H
#define ARCHIVE_DISC_CHD_CODECS_H

#include "base/error.h"
#include "base/span.h"

struct chd_codec;

/* NULL for a tag that is not known. */
const struct chd_codec *chd_find_codec(const char *tag);

/* Fills `size` bytes, which are whole frames. Gives CAUSE_NONE, CAUSE_MALFORMED or CAUSE_MEMORY. */
enum cause chd_unpack(const struct chd_codec *codec, struct span packed, uint8_t *out, size_t size);

#endif
