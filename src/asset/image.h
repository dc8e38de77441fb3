/* A picture as a view of stored pixels. Nothing is converted until it is rendered. */
#ifndef ASSET_IMAGE_H
#define ASSET_IMAGE_H

#include "base/span.h"

enum { PAGE_SIDE = 256, PALETTE_BYTES = 32, OPAQUE = 255, HALF_CLEAR = 128 };
enum { GREY_STEP = 17, STP_BIT = 0x8000 };

enum pixel_format {
    PIXELS_RGBA8,
    PIXELS_RGB8,
    PIXELS_PC16,   /* A1R5G5B5 */
    PIXELS_PSX16,  /* red lowest, STP on top */
    PIXELS_INDEX4, /* low nibble first */
    PIXELS_INDEX8,
    PIXELS_PAGE,  /* tiles drawn where they are stored, over their page in grey */
    PIXELS_ATLAS, /* tiles drawn where they were packed, with padding */
};

struct image;

/* A rectangle of a 4-bit page with one palette. Its coordinates wrap within the page. In an atlas,
 * one with no page is a swatch of one colour. */
struct tile {
    const struct image *page;
    const struct image *upper_layer; /* drawn over the page, or NULL */
    struct span palette;
    int32_t x, y;
    uint32_t width, height;
    uint32_t atlas_x, atlas_y;
    struct {
        uint32_t left, top, right, bottom;
    } margin; /* by which it has grown past its material's rectangle, in an atlas */
    uint32_t sub_block, material; /* whose it is, on a page */
    uint8_t swatch[3];
};

enum { TILE_PADDING = 2 };

struct image {
    uint32_t width, height;
    enum pixel_format format;
    const uint8_t *pixels;
    size_t stride;
    struct span palette; /* PSX words. An indexed image with none is a grey ramp. */
    uint8_t stp_alpha;
    const struct tile *tiles;
    size_t tile_count;
    /* What else uses a page's bank, and is not drawn. */
    const struct tile *later_frames;
    size_t later_frame_count;
    bool has_unknown_users;
};

static inline uint8_t widen_5_bits(uint32_t value)
{
    return (uint8_t)((value & 31) << 3 | (value & 31) >> 2);
}

/* Colours are packed with red in the low byte. */
static inline uint32_t colour_pack(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return red | green << 8 | blue << 16 | alpha << 24;
}

/* A macro, so that it takes a vector of words too. */
#define PC_FIVES(word) (((word) >> 10 & 31) | ((word)&0x3E0) << 3 | ((word)&31) << 16)
#define PC_COLOUR(word)                                                                            \
    (PC_FIVES(word) << 3 | (PC_FIVES(word) >> 2 & 0x070707) | (0 - ((word) >> 15)) << 24)

static inline uint32_t pc_colour(uint32_t word)
{
    return PC_COLOUR(word);
}

static inline uint32_t psx_colour(uint32_t word, uint8_t stp_alpha)
{
    const uint32_t alpha = word == 0 ? 0 : word & STP_BIT ? stp_alpha : OPAQUE;
    return colour_pack(widen_5_bits(word), widen_5_bits(word >> 5), widen_5_bits(word >> 10),
                       alpha);
}

/* The place in its page of a tile's column or row. */
static inline uint32_t tile_wrap(int32_t origin, uint32_t offset)
{
    return ((uint32_t)origin + offset) % PAGE_SIDE;
}

/* 1 for grey, else 4 for RGBA. */
uint32_t image_channels(const struct image *image);

/* Writes every pixel, with rows `stride` bytes apart. */
void image_render(const struct image *image, uint8_t *out, size_t stride);

/* Two bits for each texel, from the low end: the first marks a clear one, the second a translucent
 * one. */
enum { MARKS_A_WORD = 32 };
#define MARKS_TRANSLUCENT 0xAAAAAAAAAAAAAAAAU

/* Marks a PC page or an atlas in zeroed rows, `stride` words apart. Returns the union of the words.
 */
uint64_t image_mark_alpha(const struct image *image, uint64_t *rows, size_t stride);

/* The 4-bit index at a place in a page, which is 0 past its edges. */
uint8_t image_index_at(const struct image *page, uint32_t x, uint32_t y);

#endif
