/* FLAC frames of 16-bit stereo with no stream header, as hunks of a CHD hold them. */
#ifndef ARCHIVE_DISC_CHD_FLAC_H
#define ARCHIVE_DISC_CHD_FLAC_H

#include "base/error.h"
#include "base/span.h"

/* Fills `size` bytes with big-endian samples, and leaves in `packed` what follows their frames. */
enum cause chd_unpack_flac(struct span *packed, uint8_t *out, size_t size);

#endif
