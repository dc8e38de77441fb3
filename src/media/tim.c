/* Sony's TIM pictures. */
#include "archive/disc/sector.h"
#include "base/limits.h"
#include "media/format.h"

enum { TIM_MAGIC = 0x10, TIM_FLAGS = 4, TIM_HEADER = 8, FLAGS_MODE = 7, FLAG_HAS_CLUT = 8 };
enum { BLOCK_LENGTH = 0, BLOCK_WORDS = 8, BLOCK_HEIGHT = 10, BLOCK_HEADER = 12 };
enum { MODE_4_BIT, MODE_8_BIT, MODE_16_BIT, MODE_24_BIT };
/* Zeros that are skipped in search of the next picture. */
enum { LONGEST_PADDING = 4 * SECTOR_DATA };

struct block {
    uint64_t at, bytes; /* of its data */
    uint32_t words, height;
    bool length_agrees;
};

struct tim {
    uint32_t mode;
    bool has_plain_flags;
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

static uint64_t end_of(const struct tim *tim)
{
    return tim->pixels.at + tim->pixels.bytes;
}

/* `head` holds the bytes from `at` on. */
static bool read_tim(const struct source *source, uint64_t at, struct span head, struct tim *tim,
                     struct error *error)
{
    static const enum pixel_format formats[] = {PIXELS_INDEX4, PIXELS_INDEX8, PIXELS_PSX16,
                                                PIXELS_RGB8};
    static const uint32_t bits[] = {4, 8, 16, 24};
    const uint32_t flags = span_u32(head, TIM_FLAGS);
    *tim = (struct tim){.mode = flags & FLAGS_MODE,
                        .has_plain_flags = flags <= (FLAGS_MODE | FLAG_HAS_CLUT),
                        .clut.at = at + TIM_HEADER};
    if (span_u32(head, 0) != TIM_MAGIC || tim->mode > MODE_24_BIT)
        return fail(error, CAUSE_FOREIGN, "no TIM header");
    if ((flags & FLAG_HAS_CLUT && !read_block(source, at + TIM_HEADER, &tim->clut, error)) ||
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
    if (end_of(tim) > source->size)
        return fail(error, CAUSE_TRUNCATED,
                    "the TIM is cut short: it lacks part of its %u by %u pixels", image->width,
                    image->height);
    return source_check_size(source, error);
}

static bool has_true_length(const struct tim *tim)
{
    return tim->pixels.length_agrees || tim->clut.length_agrees;
}

struct sequel {
    bool exists;
    struct tim tim;
    struct error problem; /* why it cannot be shown */
};

/* The next picture comes after zeros, or after any padding to a word or a sector. */
static bool find_sequel(const struct source *source, uint64_t end, struct sequel *sequel,
                        struct error *error)
{
    uint8_t bytes[LONGEST_PADDING + TIM_HEADER];
    struct span rest;
    sequel->exists = false;
    if (!source_peek(source, end, bytes, sizeof bytes, &rest, error))
        return !error_is_transient(error);
    size_t zeros = 0;
    while (zeros < rest.size && !bytes[zeros])
        zeros++;
    const uint64_t starts[] = {end + zeros, align_up(end, 4), align_up(end, SECTOR_DATA)};
    for (size_t i = 0; !sequel->exists && i < COUNT_OF(starts); i++) {
        struct tim *tim = &sequel->tim;
        sequel->problem.cause = CAUSE_NONE;
        const bool is_whole =
            read_tim(source, starts[i], span_from(rest, starts[i] - end), tim, &sequel->problem);
        if (error_is_transient(&sequel->problem)) {
            *error = sequel->problem;
            return false;
        }
        /* Final Fantasy IX and Klonoa have TIMs with no pixels. */
        const bool is_empty = tim->pixels.at && !tim->pixels.words && !tim->pixels.height;
        sequel->exists = has_true_length(tim) || (tim->has_plain_flags && (is_whole || is_empty));
    }
    return true;
}

/* The magic is weak, so a stored length, the size of the file or a next picture must agree. */
bool tim_probe(struct probe *probe)
{
    struct tim tim;
    struct sequel sequel = {0};
    struct error unread = {0};
    const bool is_whole = read_tim(probe->source, 0, probe->head, &tim, &probe->problem);
    if (is_whole && probe->is_loose && !find_sequel(probe->source, end_of(&tim), &sequel, &unread))
        probe->problem = unread;
    probe->kind = KIND_TEXTURES;
    probe->shape = tim.image;
    probe->has_variants = is_whole && (tim.palettes > 1 || sequel.exists);
    return has_true_length(&tim) || sequel.exists || error_is_transient(&probe->problem) ||
           (is_whole && probe->source->size - end_of(&tim) < SECTOR_DATA);
}

static void add_pictures(struct decode *decode, const struct tim *tim, uint32_t place)
{
    struct asset *asset = decode->asset;
    struct image image = tim->image;
    image.pixels = decode->bytes.data + tim->pixels.at;
    image.palette = span_slice(decode->bytes, tim->clut.at, tim->palette_bytes);
    *ARENA_PUSH(decode->arena, asset->pictures, asset->picture_count) =
        (struct picture){PICTURE_IMAGE, 0, place, image};
    for (uint32_t i = 0; tim->palettes > 1 && i < tim->palettes; i++) {
        image.palette = span_slice(decode->bytes, tim->clut.at + (uint64_t)i * tim->palette_bytes,
                                   tim->palette_bytes);
        *ARENA_PUSH(decode->arena, asset->pictures, asset->picture_count) =
            (struct picture){PICTURE_VARIANT, i, place, image};
    }
    if (tim->mode > MODE_8_BIT || tim->palettes)
        return;
    if (place)
        report_note(&asset->report, "Picture %u has no palette, and is shown in greys.", place + 1);
    else
        report_note(&asset->report, "The picture has no palette, and is shown in greys.");
}

static void note_rest(struct decode *decode, uint64_t end)
{
    const struct span rest = span_from(decode->bytes, end);
    size_t used = rest.size;
    while (used && !rest.data[used - 1])
        used--;
    if (used >= TIM_HEADER + BLOCK_HEADER)
        report_note(&decode->asset->report, "The %zu bytes after the last picture are not decoded.",
                    rest.size);
}

bool tim_decode(struct decode *decode, struct error *error)
{
    struct report *report = &decode->asset->report;
    const struct source *source = source_of_span(decode->scratch, decode->bytes);
    struct sequel next = {.exists = true};
    if (!read_tim(source, 0, decode->bytes, &next.tim, error))
        return false;
    report_count(report, "mode", next.tim.mode);
    report_count(report, "palettes", next.tim.palettes);
    for (uint32_t place = 0; next.exists; place++) {
        if (place == LIMIT_PICTURES || decode->asset->picture_count > LIMIT_PICTURES) {
            report_problem(
                report, CAUSE_LIMIT,
                "the TIMs after number %u are past the limit of %d pictures and palettes", place,
                LIMIT_PICTURES);
            break;
        }
        if (next.problem.cause)
            report_problem(report, next.problem.cause, "picture %u: %s", place + 1,
                           next.problem.text);
        else
            add_pictures(decode, &next.tim, place);
        const uint64_t end = end_of(&next.tim);
        if (!next.tim.pixels.at || end >= source->size)
            break;
        if (!find_sequel(source, end, &next, error))
            return false;
        if (!next.exists)
            note_rest(decode, end);
    }
    return true;
}
