/* Writes PAK, ZAP and disc images. */
#ifndef WRITER_ARCHIVES_H
#define WRITER_ARCHIVES_H

#include "writer/bytes.h"

struct bytes lz77_pack(struct bytes plain);
uint32_t eden_crc(struct bytes stored);

struct payload {
    struct bytes stored;
    size_t size;
    bool packed;
};

struct payload plain_payload(struct bytes bytes);
struct payload packed_payload(struct bytes bytes);

struct block_design {
    struct payload payloads[8];
    int count; /* 0 for an empty block */
};

enum pak_form { MULTIBLOC, MONOBLOC, PRELOADED, PRELOADED_APART };

struct bytes write_pak(const struct block_design *blocks, int count, int record_size,
                       enum pak_form form);

/* One block of these, none of them packed. */
struct bytes write_simple_pak(const struct bytes *payloads, int count, int record_size);

struct stored_file {
    const char *path; /* at most one folder deep, with '/' */
    struct bytes bytes;
    bool is_form2; /* on a disc: the bytes are 2336-byte sectors */
};

/* A `count_width` of 0 is LEB128. Neighbours with one folder or extension form a group. */
struct bytes write_zap(const struct stored_file *files, int count, int count_width);
struct bytes write_zap_with_tree(const struct stored_file *files, int count, struct bytes tree);

enum disc_form { DISC_ISO, DISC_MODE1, DISC_MODE2, DISC_MODE2_2336 };

struct bytes write_disc(const struct stored_file *files, int count, enum disc_form form,
                        bool joliet);

/* Gives 2336-byte sectors their sync and header. */
struct bytes make_sectors_raw(struct bytes sectors);

#endif
