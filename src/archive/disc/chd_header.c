#include "archive/disc/chd_header.h"

#include "archive/disc/chd_bits.h"
#include "base/limits.h"

#include <inttypes.h>

enum {
    HEADER_VERSION = 12,
    HEADER_CODECS = 16,
    HEADER_SIZE = 32,
    HEADER_MAP = 40,
    HEADER_METADATA = 48,
    HEADER_HUNK_SIZE = 56,
    HEADER_UNIT_SIZE = 60,
    HEADER_PARENT = 104,
    HEADER_BYTES = 124
};
enum { VERSION = 5 };

bool chd_has_magic(struct span head)
{
    return span_matches(head, 0, "MComprHD", 8);
}

bool chd_check_present(const struct chd_header *header, uint64_t at, uint64_t length,
                       const char *what, struct error *error)
{
    const uint64_t size = header->file->size;
    return (at <= size && length <= size - at) ||
           fail(error, CAUSE_TRUNCATED,
                "the CHD \"%s\" is cut short: it has %" PRIu64 " bytes, and %s needs %" PRIu64
                " from byte %" PRIu64,
                header->name, size, what, length, at);
}

bool chd_read(const struct chd_header *header, uint64_t at, void *out, size_t length,
              const char *what, struct error *error)
{
    return chd_check_present(header, at, length, what, error) &&
           source_read(header->file, at, out, length, error);
}

bool chd_fail_damaged(const struct chd_header *header, const char *how, struct error *error)
{
    return fail(error, CAUSE_MALFORMED, "the CHD \"%s\" is damaged: %s", header->name, how);
}

bool chd_read_header(struct chd_header *header, struct error *error)
{
    static const uint8_t no_parent[HEADER_BYTES - HEADER_PARENT];
    uint8_t room[HEADER_BYTES];
    const struct span bytes = {room, sizeof room};
    if (!chd_read(header, 0, room, sizeof room, "its header", error))
        return false;
    const uint32_t version = span_u32_big(bytes, HEADER_VERSION);
    if (version != VERSION)
        return fail(error, CAUSE_VERSION,
                    "\"%s\" is a CHD of version %u, and only version 5 is read; %s", header->name,
                    version,
                    version < VERSION ? "convert it with `chdman copy`"
                                      : "unpack it with `chdman extractcd`");
    if (!span_matches(bytes, HEADER_PARENT, no_parent, sizeof no_parent))
        return fail(error, CAUSE_MISSING,
                    "the CHD \"%s\" holds only its differences from a parent CHD; join them with "
                    "`chdman copy --inputparent`",
                    header->name);
    for (size_t i = 0; i < CHD_CODECS; i++) {
        memcpy(header->codecs[i], room + HEADER_CODECS + i * CHD_TAG, CHD_TAG);
        header->codecs[i][CHD_TAG] = '\0';
    }
    header->size = chd_number(bytes, HEADER_SIZE, 8);
    header->map_at = chd_number(bytes, HEADER_MAP, 8);
    header->metadata_at = chd_number(bytes, HEADER_METADATA, 8);
    header->hunk_size = span_u32_big(bytes, HEADER_HUNK_SIZE);
    header->unit_size = span_u32_big(bytes, HEADER_UNIT_SIZE);
    return header->map_at ||
           fail(error, CAUSE_TRUNCATED,
                "the CHD \"%s\" has no map: the program that wrote it did not finish",
                header->name);
}

bool chd_check_sizes(const struct chd_header *header, struct error *error)
{
    if (header->unit_size != CHD_FRAME || !header->hunk_size || header->hunk_size % CHD_FRAME)
        return chd_fail_damaged(header, "its hunks are not whole frames of a CD", error);
    if (header->hunk_size > LIMIT_HUNK_BYTES)
        return fail(error, CAUSE_LIMIT, "the CHD \"%s\" is past the limit of %d bytes for one hunk",
                    header->name, LIMIT_HUNK_BYTES);
    return header->size <= (uint64_t)LIMIT_PACKED_SECTORS * CHD_FRAME ||
           fail(error, CAUSE_LIMIT,
                "the CHD \"%s\" is past the limit of %d sectors; unpack it with `chdman extractcd`",
                header->name, LIMIT_PACKED_SECTORS);
}
