/* A texture bank. One structure serves PC pages and PlayStation uploads. */
#ifndef MEDIA_BANK_H
#define MEDIA_BANK_H

#include "media/format.h"
#include "media/upload.h"

struct bank {
    uint32_t sub_block;
    struct upload *uploads;
    size_t upload_count;
    /* PC pages, or PlayStation index uploads cut into slices 256 wide. An unreadable page has no
     * width. */
    struct image *pages;
    size_t page_count;
    bool is_psx;
};

/* Finds the banks of a resource and joins them. A resource with none gives no uploads. */
bool bank_parse(struct arena *arena, struct span bytes, bool long_records, struct bank *bank,
                struct error *error);

const struct upload *bank_first(const struct bank *bank, enum upload_kind kind);

/* 16 words, or nothing past the last palette. */
struct span bank_palette(const struct bank *bank, uint64_t number);

/* How many pages lie under a second layer of the same size; 0 for any other bank. */
size_t bank_layered_pages(const struct bank *bank);

#endif
