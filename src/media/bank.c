#include "media/bank.h"

#include "base/limits.h"

enum { BANK_TOTAL = 0, BANK_COUNT = 4, BANK_PIXELS = 8, SEPARATOR_BYTES = 4 };
enum {
    UPLOAD_WIDTH = 0,
    UPLOAD_HEIGHT = 2,
    UPLOAD_FORMAT = 4,
    UPLOAD_LEVELS = 6,
    UPLOAD_WIDTH2 = 8,
    UPLOAD_HEIGHT2 = 10,
    UPLOAD_DATA = 12,
    UPLOAD_BYTES = 20
};
enum {
    FORMAT_PC16 = 3,
    FORMAT_INDICES = 4,
    FORMAT_RGBA = 6,
    FORMAT_PALETTES = 16,
    FORMAT_HAS_MIPS = 0x100
};
enum { PLAIN_TRACK_PAGE = 131072, MIPPED_TRACK_PAGE = 174762 };
/* A damaged sub-block smaller than this was no bank, whatever its first bytes now say. */
enum { SMALLEST_LIKELY_BANK = 4096 };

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

static bool read_upload(struct span record, struct span pixels, struct upload *upload,
                        struct error *error)
{
    const uint32_t height = span_u16(record, UPLOAD_HEIGHT);
    const uint32_t at = span_u32(record, UPLOAD_DATA);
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
                    height, at);
    if (image->width > LIMIT_PICTURE_SIDE || image->height > LIMIT_PICTURE_SIDE ||
        image->width * image->height > LIMIT_PICTURE_PIXELS)
        return fail(error, CAUSE_LIMIT,
                    "a texture of %u by %u is past the limit of %d a side and %d pixels",
                    image->width, image->height, LIMIT_PICTURE_SIDE, LIMIT_PICTURE_PIXELS);
    return true;
}

static const uint8_t *end_of(const struct image *image)
{
    return image->pixels + image->stride * image->height;
}

static bool overlaps_earlier(const struct bank *bank, const struct image *image)
{
    for (size_t i = 0; i < bank->upload_count; i++)
        if (bank->uploads[i].image.pixels < end_of(image) &&
            image->pixels < end_of(&bank->uploads[i].image))
            return true;
    return false;
}

static void add_pages(struct arena *arena, struct bank *bank, const struct upload *upload)
{
    const struct image *whole = &upload->image;
    if (upload->kind == UPLOAD_PAGE || (upload->kind == UPLOAD_UNKNOWN && !bank->is_psx))
        *ARENA_PUSH(arena, bank->pages, bank->page_count) = *whole;
    for (uint32_t x = 0; upload->kind == UPLOAD_INDICES && x < whole->width; x += PAGE_SIDE) {
        struct image *slice = ARENA_PUSH(arena, bank->pages, bank->page_count);
        *slice = *whole;
        slice->width = (uint32_t)min_size(whole->width - x, PAGE_SIDE);
        slice->pixels += x / 2;
    }
}

static uint64_t table_at(struct span bytes)
{
    return (uint64_t)span_u32(bytes, BANK_TOTAL) + SEPARATOR_BYTES;
}

static bool read_bank(struct arena *arena, struct span bytes, bool long_records, struct bank *bank,
                      struct error *error)
{
    const uint32_t count = span_u16(bytes, BANK_COUNT);
    const struct span pixels = span_slice(bytes, 0, span_u32(bytes, BANK_TOTAL));
    if (!count || pixels.size < BANK_PIXELS ||
        !span_holds(bytes, table_at(bytes), count, UPLOAD_BYTES))
        return fail(error, CAUSE_MALFORMED,
                    "the bank's table of %u textures is empty or lies outside the resource", count);
    if (bank->upload_count + count > LIMIT_PICTURES)
        return fail(error, CAUSE_LIMIT, "past the limit of %d textures in one resource",
                    LIMIT_PICTURES);
    for (size_t i = 0; i < count; i++) {
        struct upload upload;
        if (!read_upload(span_slice(bytes, table_at(bytes) + i * UPLOAD_BYTES, UPLOAD_BYTES),
                         pixels, &upload, error))
            return false;
        if (upload.kind != UPLOAD_UNKNOWN && overlaps_earlier(bank, &upload.image))
            return fail(error, CAUSE_MALFORMED, "texture %zu of the bank overlaps an earlier one",
                        i);
        const bool is_psx = upload.kind == UPLOAD_INDICES || upload.kind == UPLOAD_PALETTES;
        if ((is_psx && !bank->is_psx && bank_first(bank, UPLOAD_PAGE)) ||
            (upload.kind == UPLOAD_PAGE && bank->is_psx))
            return fail(error, CAUSE_MALFORMED, "the bank mixes PC and PlayStation textures");
        bank->is_psx |= is_psx;
        upload.image.stp_alpha = long_records ? OPAQUE : HALF_CLEAR;
        *ARENA_PUSH(arena, bank->uploads, bank->upload_count) = upload;
    }
    return true;
}

/* By the size identity of PC track pages, or else by the separator and a first record that is
 * sound. */
static bool starts_bank(struct span bytes)
{
    const uint32_t total = span_u32(bytes, BANK_TOTAL);
    const uint32_t count = span_u16(bytes, BANK_COUNT);
    if (count - 1 >= LIMIT_PICTURES || total <= BANK_PIXELS)
        return false;
    if (total == BANK_PIXELS + count * PLAIN_TRACK_PAGE ||
        total == BANK_PIXELS + count * MIPPED_TRACK_PAGE)
        return true;
    if (!span_holds(bytes, table_at(bytes), count, UPLOAD_BYTES) || span_u32(bytes, total) != 0 ||
        span_u32(bytes, table_at(bytes) + UPLOAD_DATA) != BANK_PIXELS)
        return false;
    struct upload first;
    struct error ignored;
    return read_upload(span_from(bytes, table_at(bytes)), span_slice(bytes, 0, total), &first,
                       &ignored) &&
           first.kind != UPLOAD_UNKNOWN;
}

bool bank_parse(struct arena *arena, struct span bytes, bool long_records, struct bank *bank,
                struct error *error)
{
    *bank = (struct bank){0};
    if (has_envelope(bytes, 1, 1) &&
        !read_bank(arena, span_from(bytes, ENVELOPE_BYTES), long_records, bank, error))
        return false;
    /* In a type-16 group, a build path and other resources stand around the bank. */
    const size_t end = has_envelope(bytes, 1, 16) ? bytes.size : 0;
    for (size_t at = ENVELOPE_BYTES; at < end; at++) {
        const struct span rest = span_from(bytes, at);
        if (!starts_bank(rest))
            continue;
        if (!read_bank(arena, rest, long_records, bank, error))
            return false;
        at += (size_t)table_at(rest) + (size_t)span_u16(rest, BANK_COUNT) * UPLOAD_BYTES - 1;
    }
    for (size_t i = 0; i < bank->upload_count; i++)
        add_pages(arena, bank, &bank->uploads[i]);
    return true;
}

bool bank_load(struct decode *decode, uint32_t sub_block, struct bank *bank, struct error *error)
{
    const struct block_view *block = decode->block;
    const struct probe *probe = block->look(block, sub_block);
    const bool may_have_been_bank =
        probe->kind == KIND_DATA && probe->source->size >= SMALLEST_LIKELY_BANK;
    struct span bytes;
    *bank = (struct bank){0};
    if (probe->kind != KIND_TEXTURES && !may_have_been_bank)
        return true;
    const bool done = block->load(block, sub_block, &bytes, error) &&
                      bank_parse(decode->arena, bytes, block->long_records, bank, error);
    bank->sub_block = sub_block;
    return done;
}

bool bank_before(struct decode *decode, bool wants_psx, struct bank *bank, struct error *why)
{
    for (uint32_t i = decode->block->self; i-- > 0;) {
        struct error damage;
        if (!bank_load(decode, i, bank, &damage))
            return fail(why, CAUSE_MISSING,
                        "their bank may be sub-block %02u, which cannot be read", i);
        if (bank->upload_count)
            return bank->is_psx == wants_psx ||
                   fail(why, CAUSE_MISSING, "the bank in sub-block %02u is for another platform",
                        i);
    }
    return fail(why, CAUSE_MISSING, "no texture bank stands before this model in its block");
}

const struct upload *bank_first(const struct bank *bank, enum upload_kind kind)
{
    for (size_t i = 0; i < bank->upload_count; i++)
        if (bank->uploads[i].kind == kind)
            return &bank->uploads[i];
    return NULL;
}

struct span bank_palette(const struct bank *bank, uint64_t number)
{
    for (size_t i = 0; i < bank->upload_count; i++) {
        const struct upload *upload = &bank->uploads[i];
        if (upload->kind != UPLOAD_PALETTES)
            continue;
        if (number < upload->image.height)
            return span_slice(upload->data, number * PALETTE_BYTES, PALETTE_BYTES);
        number -= upload->image.height;
    }
    return (struct span){0};
}

size_t bank_layered_pages(const struct bank *bank)
{
    const struct upload *first = bank_first(bank, UPLOAD_INDICES);
    size_t layers = 0;
    for (size_t i = 0; first && i < bank->upload_count; i++) {
        const struct upload *upload = &bank->uploads[i];
        if (upload->kind != UPLOAD_INDICES)
            continue;
        if (upload->image.width != first->image.width ||
            upload->image.height != first->image.height)
            return 0;
        layers++;
    }
    return layers == 2 ? bank->page_count / 2 : 0;
}
