/* The contents, the PAK and the edits that the tests of repacked archives share. */
#ifndef SUPPORT_ARCHIVE_EDITS_H
#define SUPPORT_ARCHIVE_EDITS_H

#include "support/repacking.h"

enum { SECTOR = 2048 };

/* Noise that depends only on its size. */
struct bytes filler(size_t size);
/* Often ends on the edge of a sector, with or without a table before it. */
struct bytes random_content(struct rng *rng, int least);

const char *raw_path(int block, int index);

/* Three blocks of two sub-blocks. Each block has three sectors, unless its leader lies apart. */
struct bytes even_pak(enum pak_form form);
struct bytes even_content(int block, int index);

/* Each repacks the open tree as "out", with this one edit. */
struct repack_result try_edit(const char *path, struct bytes bytes);
struct bytes edited(const char *path, struct bytes bytes);
void check_refusal(const char *path, struct bytes bytes, const char *reason);

#endif
