#include "tool/verify/checksum.h"

#include "cli/cli.h"
#include "tool/reading.h"
#include "tool/verify/members.h"

#include <stdlib.h>
#include <zlib.h>

enum { FIELD_BYTES = 4, HEADER_BYTES = 8, DESCRIPTOR_BYTES = 4, SECTOR = 2048, ENDS = 3 };

/* CRCs of what follows the 8-byte header, up to each end. */
struct scan {
    uint64_t at, ends[ENDS];
    uLong crcs[ENDS];
    Bytef header[HEADER_BYTES];
};

static bool scan_piece(const void *piece, size_t length, void *context)
{
    struct scan *scan = context;
    const Bytef *bytes = piece;
    for (; scan->at < HEADER_BYTES && length; length--)
        scan->header[scan->at++] = *bytes++;
    for (size_t i = 0; i < ENDS; i++) {
        const uint64_t rest = scan->ends[i] > scan->at ? scan->ends[i] - scan->at : 0;
        scan->crcs[i] = crc32_z(scan->crcs[i], bytes, rest < length ? (size_t)rest : length);
    }
    scan->at += length;
    return true;
}

json_t *checksum_try_candidates(struct eden_node *archive_file, const json_t *archive_info,
                                struct eden_error *error)
{
    static const char *const end_names[ENDS] = {"the block table", "the header sectors",
                                                "the file"};
    static const struct {
        const char *name;
        uInt from;
    } starts[] = {
        {"byte 4", FIELD_BYTES}, {"byte 8", HEADER_BYTES}, {"byte 0, with the field zeroed,", 0}};
    const uint64_t size = (uint64_t)number_at(archive_info, "size");
    const uint64_t table_end =
        HEADER_BYTES + DESCRIPTOR_BYTES * (uint64_t)number_at(archive_info, "block_count");
    const uint64_t sectors_end = (table_end + SECTOR - 1) / SECTOR * SECTOR;
    struct scan scan = {.ends = {table_end, sectors_end < size ? sectors_end : size, size}};
    struct eden_file *file = eden_file_open(archive_file, error);
    const bool done = file && read_in_pieces(file, scan_piece, &scan, error);
    eden_file_close(file);
    if (!done)
        return NULL;
    for (size_t i = 0; i < FIELD_BYTES; i++)
        scan.header[i] = 0;

    const uint32_t stored = (uint32_t)number_at(archive_info, "checksum");
    json_t *matches = cli_need(json_array());
    int tried = 0;
    for (size_t s = 0; s < sizeof starts / sizeof *starts; s++) {
        for (size_t e = 0; e < ENDS; e++, tried += 2) {
            const uLong head =
                crc32(0, scan.header + starts[s].from, HEADER_BYTES - starts[s].from);
            const uint32_t crc =
                (uint32_t)crc32_combine(head, scan.crcs[e], (z_off_t)(scan.ends[e] - HEADER_BYTES));
            if (stored == ~crc || stored == crc)
                json_array_append_new(
                    matches, json_sprintf("%s from %s to the end of %s",
                                          stored == crc ? "plain CRC-32" : "the sub-block CRC",
                                          starts[s].name, end_names[e]));
        }
    }
    return cli_need(json_pack("{sI si so}", "stored", (json_int_t)stored, "candidates", tried,
                              "matches", matches));
}
