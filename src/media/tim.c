/* Sony's TIM pictures. */
#include "archive/disc/sector.h"
#include "base/limits.h"
#include "media/format.h"

enum { TIM_MAGIC = 0x10, TIM_FLAGS = 4, TIM_HEADER = 8, FLAGS_MODE = 7, FLAG_HAS_CLUT = 8 };
enum { BLOCK_LENGTH = 0, BLOCK_WORDS = 8, BLOCK_HEIGHT = 10, BLOCK_HEADER = 12 };
enum { MODE_4_BIT, MODE_8_BIT, MODE_16_BIT, MODE_24_BIT };

struct block {
    uint64_t at, bytes; /* of its data */
    uint32_t words, height;
    bool length_agrees;
};

struct tim {
    uint32_t mode;
    struct block clut, pixels;
    uint32_t palette_bytes, palettes;
    struct image image; /* but for its pointers */
};

/* Stored lengths are often wrong, so a block is sized by its width and height. */
static bool read_block(const struct source *source, uint64_t at, struct block *block,
                       struct error *error)
{
    uint8_t bytes[BLOCK_HEADER];
    if (!source_read(source, at, bytes, sizeof bytes, error))
        return false;
    *block = (struct block){.at = at + BLOCK_HEADER,
                            .words = load_u16(bytes + BLOCK_WORDS),
                            .height = load_u16(bytes + BLOCK_HEIGHT)};
    block->bytes = 2 * (uint64_t)block->words * block->height;
    block->length_agrees =
        block->bytes && load_u32(bytes + BLOCK_LENGTH) == BLOCK_HEADER + block->bytes;
    return true;
}

static bool read_tim(const struct source *source, struct span head, struct tim *tim,
                     struct error *error)
{
    static const enum pixel_format formats[] = {PIXELS_INDEX4, PIXELS_INDEX8, PIXELS_PSX16,
                                                PIXELS_RGB8};
    static const uint32_t bits[] = {4, 8, 16, 24};
    const uint32_t flags = span_u32(head, TIM_FLAGS);
    *tim = (struct tim){.mode = flags & FLAGS_MODE, .clut.at = TIM_HEADER};
    if (span_u32(head, 0) != TIM_MAGIC || tim->mode > MODE_24_BIT)
        return fail(error, CAUSE_FOREIGN, "no TIM header");
    if ((flags & FLAG_HAS_CLUT && !read_block(source, TIM_HEADER, &tim->clut, error)) ||
        !read_block(source, tim->clut.at + tim->clut.bytes, &tim->pixels, error))
        return false;
    tim->image = (struct image){
        .width = tim->pixels.words * 16 / bits[tim->mode],
        .height = tim->pixels.height,
        .format = formats[tim->mode],
        .stride = 2 * (size_t)tim->pixels.words,
        .stp_alpha = OPAQUE,
    };
    if (tim->mode <= MODE_8_BIT && tim->clut.bytes) {
        tim->palette_bytes = (uint32_t)min_size(2U << bits[tim->mode], (size_t)tim->clut.bytes);
        tim->palettes = (uint32_t)(tim->clut.bytes / tim->palette_bytes);
    }
    tim->image.palette.size = tim->palette_bytes;
    const struct image *image = &tim->image;
    if (!image->width || !image->height)
        return fail(error, CAUSE_MALFORMED, "the TIM has no pixels");
    if (image->width > LIMIT_PICTURE_SIDE || image->height > LIMIT_PICTURE_SIDE ||
        image->width * image->height > LIMIT_PICTURE_PIXELS || tim->palettes > LIMIT_PICTURES)
        return fail(error, CAUSE_LIMIT,
                    "a TIM of %u by %u with %u palettes is past the limit of %d a side, %d pixels "
                    "and %d palettes",
                    image->width, image->height, tim->palettes, LIMIT_PICTURE_SIDE,
                    LIMIT_PICTURE_PIXELS, LIMIT_PICTURES);
    if (tim->pixels.at + tim->pixels.bytes > source->size)
        return fail(error, CAUSE_TRUNCATED,
                    "the TIM is cut short: it lacks part of its %u by %u pixels", image->width,
                    image->height);
    return source_check_size(source, error);
}

/* The magic is weak, so a stored length or the size of the file must agree with the header. */
bool tim_probe(struct probe *probe)
{
    struct tim tim;
    const bool is_whole = read_tim(probe->source, probe->head, &tim, &probe->problem);
    probe->kind = KIND_TEXTURES;
    probe->shape = tim.image;
    probe->has_variants = is_whole && tim.palettes > 1;
    return tim.pixels.length_agrees || tim.clut.length_agrees ||
           error_is_transient(&probe->problem) ||
           (is_whole && probe->source->size - tim.pixels.at - tim.pixels.bytes < SECTOR_DATA);
}

bool tim_decode(struct decode *decode, struct error *error)
{
    struct asset *asset = decode->asset;
    struct tim tim;
    if (!read_tim(decode->source, decode->bytes, &tim, error))
        return false;
    struct image image = tim.image;
    image.pixels = decode->bytes.data + tim.pixels.at;
    image.palette = span_slice(decode->bytes, tim.clut.at, tim.palette_bytes);
    *ARENA_PUSH(decode->arena, asset->pictures, asset->picture_count) =
        (struct picture){PICTURE_IMAGE, 0, 0, image};
    for (uint32_t i = 0; tim.palettes > 1 && i < tim.palettes; i++) {
        image.palette = span_slice(decode->bytes, tim.clut.at + (uint64_t)i * tim.palette_bytes,
                                   tim.palette_bytes);
        *ARENA_PUSH(decode->arena, asset->pictures, asset->picture_count) =
            (struct picture){PICTURE_VARIANT, i, 0, image};
    }
    report_count(&asset->report, "mode", tim.mode);
    report_count(&asset->report, "palettes", tim.palettes);
    if (tim.mode <= MODE_8_BIT && !tim.palettes)
        report_note(&asset->report, "The picture has no palette, and is shown in greys.");
    return true;
}
