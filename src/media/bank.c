#include "media/bank.h"

#include "base/limits.h"
#include "media/bank_search.h"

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

static bool read_bank(struct arena *arena, struct span bytes, size_t lead, struct bank *bank,
                      struct error *error)
{
    const uint32_t count = span_u16(bytes, BANK_COUNT);
    if (!upload_table_fits(bytes))
        return fail(error, CAUSE_MALFORMED,
                    "the bank's table of %u textures is empty or lies outside the resource", count);
    if (bank->upload_count + count > LIMIT_PICTURES)
        return fail(error, CAUSE_LIMIT, "past the limit of %d textures in one resource",
                    LIMIT_PICTURES);
    for (uint32_t i = 0; i < count; i++) {
        struct upload upload;
        if (!upload_read(bytes, i, lead, &upload, error))
            return false;
        if (upload.kind != UPLOAD_UNKNOWN && overlaps_earlier(bank, &upload.image))
            return fail(error, CAUSE_MALFORMED, "texture %u of the bank overlaps an earlier one",
                        i);
        const bool is_psx = upload.kind == UPLOAD_INDICES || upload.kind == UPLOAD_PALETTES;
        if ((is_psx && !bank->is_psx && bank_first(bank, UPLOAD_PAGE)) ||
            (upload.kind == UPLOAD_PAGE && bank->is_psx))
            return fail(error, CAUSE_MALFORMED, "the bank mixes PC and PlayStation textures");
        bank->is_psx |= is_psx;
        *ARENA_PUSH(arena, bank->uploads, bank->upload_count) = upload;
    }
    return true;
}

static bool has_offset(struct span bytes, size_t offset)
{
    for (uint32_t i = 0; i < span_u16(bytes, BANK_COUNT); i++)
        if (upload_offset(bytes, i) == offset)
            return true;
    return false;
}

/* The references do not say whether offsets count from the bank or from the end of the group's
 * envelope. Under the right base, one texture starts just after the bank's header. */
static bool read_hit(struct arena *arena, struct span group, const struct bank_hit *hit,
                     struct bank *bank, struct error *error)
{
    const struct span bytes = span_from(group, hit->at);
    const size_t lead = has_offset(bytes, BANK_PIXELS) ? 0 : hit->at - ENVELOPE_BYTES;
    if (upload_table_fits(bytes) && !has_offset(bytes, lead + BANK_PIXELS))
        return fail(error, CAUSE_MALFORMED, "no texture of the bank starts at its first pixel");
    return read_bank(arena, bytes, lead, bank, error);
}

static bool has_track_size(const struct bank_hit *hit)
{
    return hit->evidence != EVIDENCE_TABLE;
}

static bool outranks(const struct bank_hit *a, const struct bank_hit *b)
{
    return has_track_size(a) != has_track_size(b) ? has_track_size(a) : a->size > b->size;
}

/* Adds a lesser hit only if all of it is sound, since it may be other
 * data that resembles a bank. */
static void add_if_sound(struct arena *arena, struct span group, const struct bank_hit *hit,
                         struct bank *bank)
{
    struct bank part = {0};
    struct error ignored;
    if (!read_hit(arena, group, hit, &part, &ignored) || bank_first(&part, UPLOAD_UNKNOWN) ||
        bank->upload_count + part.upload_count > LIMIT_PICTURES)
        return;
    bank->is_psx = part.is_psx;
    for (size_t i = 0; i < part.upload_count; i++)
        *ARENA_PUSH(arena, bank->uploads, bank->upload_count) = part.uploads[i];
}

/* The best hit is the group's bank, and a fault in it is an error. Hits with the size identity are
 * joined first, so that no other can shift the page numbers of a track. */
static bool read_group(struct arena *arena, struct span group, struct bank *bank,
                       struct error *error)
{
    const struct bank_hits hits = bank_search(arena, group);
    const struct bank_hit *best = hits.items;
    for (size_t i = 1; i < hits.count; i++)
        if (outranks(&hits.items[i], best))
            best = &hits.items[i];
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < hits.count; i++) {
            const struct bank_hit *hit = &hits.items[i];
            if (has_track_size(hit) != (pass == 0) || hit->is_psx != best->is_psx)
                continue;
            if (outranks(best, hit))
                add_if_sound(arena, group, hit, bank);
            else if (!read_hit(arena, group, hit, bank, error))
                return false;
        }
    }
    return true;
}

bool bank_parse(struct arena *arena, struct span bytes, bool long_records, struct bank *bank,
                struct error *error)
{
    *bank = (struct bank){0};
    if (has_envelope(bytes, 1, 1) &&
        !read_bank(arena, span_from(bytes, ENVELOPE_BYTES), 0, bank, error))
        return false;
    if (has_envelope(bytes, 1, 16) && !read_group(arena, bytes, bank, error))
        return false;
    for (size_t i = 0; i < bank->upload_count; i++) {
        bank->uploads[i].image.stp_alpha = long_records ? OPAQUE : HALF_CLEAR;
        add_pages(arena, bank, &bank->uploads[i]);
    }
    return true;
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
