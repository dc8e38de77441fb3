#include "archive/eden/pak_checksum.h"

#include "archive/eden/pak.h"

#include <libdeflate.h>

enum { STARTS = 3, ENDS = 3, FORMS = 2 };
_Static_assert(PAK_CHECKSUM_CANDIDATES == STARTS * ENDS * FORMS,
               "a candidate for each combination");

#define BOTH_FORMS(range) "the sub-block CRC from " range, "plain CRC-32 from " range
#define TO_EACH_END(start)                                                                         \
    BOTH_FORMS(start " to the end of the block table"),                                            \
        BOTH_FORMS(start " to the end of the header sectors"),                                     \
        BOTH_FORMS(start " to the end of the file")

const char *pak_checksum_name(size_t candidate)
{
    static const char *const names[PAK_CHECKSUM_CANDIDATES] = {
        TO_EACH_END("byte 4"), TO_EACH_END("byte 8"),
        TO_EACH_END("byte 0, with the field zeroed,")};
    return names[candidate];
}

bool pak_checksums(const struct source *file, struct pak_checksums *out, struct error *error)
{
    static const size_t starts[STARTS] = {4, PAK_HEADER_SIZE, 0};
    uint8_t piece[64 << 10];
    if (!source_read(file, 0, piece, PAK_HEADER_SIZE, error))
        return false;
    out->stored = load_u32(piece);
    store_u32(piece, 0);
    const uint64_t table_end =
        PAK_HEADER_SIZE + (uint64_t)PAK_DESCRIPTOR_SIZE * load_u16(piece + 4);
    const uint64_t ends[ENDS] = {table_end, align_up(table_end, PAK_SECTOR), file->size};
    uint32_t crcs[STARTS];
    for (size_t s = 0; s < STARTS; s++)
        crcs[s] = libdeflate_crc32(0, piece + starts[s], PAK_HEADER_SIZE - starts[s]);
    uint64_t at = PAK_HEADER_SIZE;
    for (size_t e = 0; e < ENDS; e++) {
        for (struct span got; at < ends[e] && at < file->size; at += got.size) {
            const size_t length =
                ends[e] - at < sizeof piece ? (size_t)(ends[e] - at) : sizeof piece;
            if (!source_peek(file, at, piece, length, &got, error))
                return false;
            for (size_t s = 0; s < STARTS; s++)
                crcs[s] = libdeflate_crc32(crcs[s], got.data, got.size);
        }
        for (size_t s = 0; s < STARTS; s++) {
            out->candidates[(s * ENDS + e) * FORMS] = ~crcs[s];
            out->candidates[(s * ENDS + e) * FORMS + 1] = crcs[s];
        }
    }
    return true;
}
