/* One texture of a bank: a PC page, or a PlayStation upload of indices or palettes. */
#ifndef MEDIA_UPLOAD_H
#define MEDIA_UPLOAD_H

#include "asset/image.h"
#include "base/error.h"

/* A bank is this header, the pixels, a zero word, and then one record for each texture. */
enum { BANK_TOTAL = 0, BANK_COUNT = 4, BANK_PIXELS = 8, SEPARATOR_BYTES = 4, UPLOAD_BYTES = 20 };

enum upload_kind { UPLOAD_UNKNOWN, UPLOAD_PAGE, UPLOAD_INDICES, UPLOAD_PALETTES };

struct upload {
    enum upload_kind kind;
    uint32_t format, levels;
    uint32_t words;            /* its width as stored */
    uint32_t video_x, video_y; /* where it goes in video memory, if `has_position` */
    bool has_position;
    struct image image;
    struct span data; /* from its pixels to the end of the bank's */
};

/* `bank` runs from a bank's header to the end of its resource. */
bool upload_table_fits(struct span bank);
/* From the header to the end of the records. */
uint64_t upload_table_end(struct span bank);

/* The offset of a texture's pixels, as stored. */
uint32_t upload_offset(struct span bank, uint32_t index);

/* Stored offsets count from `lead` bytes before the header. An unknown format is not a failure. */
bool upload_read(struct span bank, uint32_t index, size_t lead, struct upload *upload,
                 struct error *error);

#endif
