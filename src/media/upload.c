#include "media/upload.h"

#include "base/limits.h"

enum {
    UPLOAD_WIDTH = 0,
    UPLOAD_HEIGHT = 2,
    UPLOAD_FORMAT = 4,
    UPLOAD_LEVELS = 6,
    UPLOAD_WIDTH2 = 8,
    UPLOAD_HEIGHT2 = 10,
    UPLOAD_DATA = 12,
};
enum {
    FORMAT_PC16 = 3,
    FORMAT_INDICES = 4,
    FORMAT_RGBA = 6,
    FORMAT_PALETTES = 16,
    FORMAT_HAS_MIPS = 0x100
};

static struct image image_of(uint32_t format, uint32_t width, uint32_t height,
                             enum upload_kind *kind)
{
    *kind = UPLOAD_PAGE;
    if ((format & ~(uint32_t)FORMAT_HAS_MIPS) == FORMAT_RGBA)
        return (struct image){
            .width = width, .height = height, .format = PIXELS_RGBA8, .stride = 4 * (size_t)width};
    if ((format & ~(uint32_t)FORMAT_HAS_MIPS) == FORMAT_PC16)
        return (struct image){
            .width = width, .height = height, .format = PIXELS_PC16, .stride = 2 * (size_t)width};
    *kind = format == FORMAT_INDICES    ? UPLOAD_INDICES
            : format == FORMAT_PALETTES ? UPLOAD_PALETTES
                                        : UPLOAD_UNKNOWN;
    if (*kind == UPLOAD_INDICES)
        return (struct image){.width = 4 * width,
                              .height = height,
                              .format = PIXELS_INDEX4,
                              .stride = 2 * (size_t)width};
    if (*kind == UPLOAD_PALETTES)
        return (struct image){.width = 16,
                              .height = width * height / 16,
                              .format = PIXELS_PSX16,
                              .stride = PALETTE_BYTES};
    return (struct image){0};
}

static uint64_t record_at(struct span bank, uint32_t index)
{
    return (uint64_t)span_u32(bank, BANK_TOTAL) + SEPARATOR_BYTES + (uint64_t)index * UPLOAD_BYTES;
}

uint64_t upload_table_end(struct span bank)
{
    return record_at(bank, span_u16(bank, BANK_COUNT));
}

bool upload_table_fits(struct span bank)
{
    return span_u16(bank, BANK_COUNT) && span_u32(bank, BANK_TOTAL) >= BANK_PIXELS &&
           upload_table_end(bank) <= bank.size;
}

uint32_t upload_offset(struct span bank, uint32_t index)
{
    return span_u32(bank, record_at(bank, index) + UPLOAD_DATA);
}

bool upload_read(struct span bank, uint32_t index, size_t lead, struct upload *upload,
                 struct error *error)
{
    const struct span record = span_slice(bank, record_at(bank, index), UPLOAD_BYTES);
    const struct span pixels = span_slice(bank, 0, span_u32(bank, BANK_TOTAL));
    const uint32_t height = span_u16(record, UPLOAD_HEIGHT);
    const uint32_t offset = upload_offset(bank, index);
    const size_t at = offset > lead ? offset - lead : 0;
    *upload = (struct upload){
        .words = span_u16(record, UPLOAD_WIDTH),
        .format = span_u16(record, UPLOAD_FORMAT),
        .video_x = span_u16(record, UPLOAD_WIDTH2),
        .video_y = span_u16(record, UPLOAD_HEIGHT2),
        .data = span_from(pixels, at),
    };
    upload->levels = upload->format & FORMAT_HAS_MIPS ? span_u16(record, UPLOAD_LEVELS) : 1;
    upload->has_position = upload->video_x != upload->words || upload->video_y != height;
    upload->image = image_of(upload->format, upload->words, height, &upload->kind);
    upload->image.pixels = upload->data.data;
    const struct image *image = &upload->image;
    if (upload->kind == UPLOAD_UNKNOWN)
        return true;
    if (!image->width || !image->height || at < BANK_PIXELS ||
        !span_has(pixels, at, (uint64_t)image->stride * image->height))
        return fail(error, CAUSE_MALFORMED,
                    "a texture of %u by %u at offset %u lies outside its bank", upload->words,
                    height, offset);
    if (image->width > LIMIT_PICTURE_SIDE || image->height > LIMIT_PICTURE_SIDE ||
        image->width * image->height > LIMIT_PICTURE_PIXELS)
        return fail(error, CAUSE_LIMIT,
                    "a texture of %u by %u is past the limit of %d a side and %d pixels",
                    image->width, image->height, LIMIT_PICTURE_SIDE, LIMIT_PICTURE_PIXELS);
    return true;
}
