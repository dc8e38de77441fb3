/* Writes ZIP and 7z archives. */
#ifndef WRITER_BUNDLES_H
#define WRITER_BUNDLES_H

#include "writer/bytes.h"

/* ENCRYPTED and UNKNOWN_METHOD just label deflated bytes. */
enum bundle_method { DEFLATED, UNPACKED, ENCRYPTED, UNKNOWN_METHOD, XZ_IN_ZIP };

struct bundled {
    const char *path; /* in a 7z, Latin-1 */
    struct bytes bytes;
    enum bundle_method method;
    bool has_wrong_crc;
    bool starts_block;        /* in a 7z, where a block's first file gives its method */
    bool is_utf8, is_link;    /* in a ZIP */
    const char *unicode_path; /* in a ZIP */
    uint64_t claimed_size;    /* where not 0 */
};

struct bytes write_zip(const struct bundled *files, int count);
/* With ZIP64 records, and with each file's sizes after its data. */
struct bytes write_streamed_zip64(const struct bundled *files, int count);
/* No file may be empty. */
struct bytes write_7z(const struct bundled *files, int count);

#endif
